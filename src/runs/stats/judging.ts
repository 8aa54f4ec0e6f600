import { dirname } from 'node:path/posix';
import type { Player, Seat } from '../../engine/vocabulary.ts';
import type { Skimmed, SkimmedOf } from './skim.ts';

/** A role with its player. A seat that is like a role counts as that role. */
export interface Judge extends Player {
  role: string;
}

/** What the judges of one run did. */
export interface Judging {
  turns: JudgeTurn[];
  hearings: Hearing[];
  /** By id. Those that an earlier review handed on are the same objects as there. */
  findings: Map<string, Raised>;
}

export interface JudgeTurn {
  judge: Judge;
  /** `other` is a turn that gave no vote and was not meant to, or that the operator cut short. */
  kind: 'review' | 'failure' | 'other';
  /** Null for one that was cut off. */
  elapsedMs: number | null;
  costUsd: number | null;
}

/** The reviews of one candidate or submission. */
export interface Hearing {
  /** Each seat's latest. */
  votes: Map<string, Vote>;
  /** Null where no gate took effect. `blocked` is a gate that failed for what the judges said. */
  gate: 'blocked' | 'other' | null;
}

export interface Vote {
  judge: Judge;
  /** By part of the change: whether the judge voted against it, or left a blocker. */
  objections: Map<number, boolean>;
  /** It was not taken over from an earlier run. */
  isNew: boolean;
}

export interface Raised {
  by: { judge: Judge; hearing: Hearing; blocking: boolean; isNew: boolean }[];
  isProved: boolean;
  isFalse: boolean;
}

type Begun = SkimmedOf<'turn.started'> & { judge: Judge };

/** A gate that fails for one of these would have failed whatever the judges said. */
const NOT_BY_JUDGES = ['checks_failed', 'empty_change', 'tampering', 'undelivered', 'unread_note'];
const CANDIDATE_IN_KEY = /^\d+\/[\da-f]{12}\//;

/** `earlierRuns` are by id. The findings that this run takes over from one of them are entered there. */
export function judgingOf(events: Skimmed[], earlierRuns: Map<string, Judging>): Judging {
  const reader = new JudgingReader(earlierRuns, servedModels(events));
  for (const event of events) reader.read(event);
  return reader.judging();
}

export function objects({ objections }: Vote): boolean {
  return [...objections.values()].includes(true);
}

class JudgingReader {
  readonly #earlierRuns: Map<string, Judging>;
  readonly #served: Map<number, string>;
  readonly #seats = new Map<string, Pick<Seat, 'part' | 'like'>>();
  readonly #running = new Map<number, Begun>();
  readonly #turns: JudgeTurn[] = [];
  readonly #hearings = new Map<string, Hearing>();
  /** By iteration, and for a submission by its scope. */
  readonly #latest = new Map<number | string, Hearing>();
  readonly #findings = new Map<string, Raised>();
  readonly #handedOn = new Map<string, Raised>();

  constructor(earlierRuns: Map<string, Judging>, served: Map<number, string>) {
    this.#earlierRuns = earlierRuns;
    this.#served = served;
  }

  read(event: Skimmed): void {
    switch (event.type) {
      case 'run.started':
        this.#start(event);
        break;
      case 'change.taken':
        for (const [id, raised] of this.#handedOn)
          if (event.carried.includes(id)) this.#findings.set(id, raised);
        break;
      case 'seat.added':
      case 'operator.seated':
        this.#seats.set(event.seat.role, event.seat);
        break;
      case 'host.started':
        this.#dropRunning();
        break;
      case 'turn.started':
        this.#begin(event);
        break;
      case 'turn.finished':
      case 'turn.failed':
        this.#end(event);
        break;
      case 'proof.finished':
        if (event.offered && event.outcome === 'reproduced') this.#finding(event.id).isProved = true;
        break;
      case 'operator.waived':
        this.#finding(event.id).isFalse = event.isFalse ?? false;
        break;
      case 'gate.decided':
        this.#decide(event.iteration, event.decision, event.override !== null);
        break;
      case 'submission.decided':
        this.#decide(dirname(event.submission), event.decision, event.override !== null);
        break;
      case 'step.finished':
        if (event.result) this.#decide(dirname(event.key), event.result, false);
        break;
    }
  }

  judging(): Judging {
    const findings = new Map([...this.#handedOn, ...this.#findings]);
    return { turns: this.#turns, hearings: [...this.#hearings.values()], findings };
  }

  #start({ plan: { seats, earlier } }: SkimmedOf<'run.started'>): void {
    for (const seat of seats) this.#seats.set(seat.role, seat);
    const known = earlier && this.#earlierRuns.get(earlier.run)?.findings;
    for (const { finding } of earlier?.findings ?? []) {
      const raised = known?.get(finding.id);
      if (raised) this.#handedOn.set(finding.id, raised);
    }
  }

  #begin(event: SkimmedOf<'turn.started'>): void {
    const seat = this.#seats.get(event.role);
    if (seat?.part !== 'reviewer') return;
    const model = this.#served.get(event.turn) ?? event.model;
    const judge = { role: seat.like ?? event.role, agent: event.agent, model };
    this.#running.set(event.turn, { ...event, judge });
  }

  /** A turn that its host did not live to end was paid for all the same. */
  #dropRunning(): void {
    for (const { judge, takenFrom } of this.#running.values()) {
      if (!takenFrom) this.#turns.push({ judge, kind: 'other', elapsedMs: null, costUsd: null });
    }
    this.#running.clear();
  }

  #end(event: SkimmedOf<'turn.finished'> | SkimmedOf<'turn.failed'>): void {
    const begun = this.#running.get(event.turn);
    if (!begun) return;
    this.#running.delete(event.turn);
    let kind: JudgeTurn['kind'] = 'other';
    if (event.type === 'turn.failed') kind = event.failure.kind === 'interrupted' ? 'other' : 'failure';
    // The engine votes in place of a judge that replied `BLOCKED:` to a headless review.
    else if (event.review && event.result === null) kind = 'failure';
    else if (event.review) kind = this.#hear(begun, event.review);
    if (begun.takenFrom) return;
    this.#turns.push({ judge: begun.judge, kind, elapsedMs: event.elapsedMs, costUsd: event.usage.costUsd });
  }

  #hear(begun: Begun, review: NonNullable<SkimmedOf<'turn.finished'>['review']>): JudgeTurn['kind'] {
    const { judge, role, shown = [] } = begun;
    const isNew = !begun.takenFrom;
    const hearing = this.#hearingOf(begun);
    for (const { id, blocking, waived } of review.findings) {
      // To repeat a finding that its brief showed is not to find it.
      if (waived || shown.some((each) => each.id === id)) continue;
      this.#finding(id).by.push({ judge, hearing, blocking, isNew });
    }
    if (review.vote === null) return 'other';

    const part = review.part?.number ?? 0;
    const before = hearing.votes.get(role);
    const objections = before?.objections ?? new Map<number, boolean>();
    const isFurtherPart = Boolean(review.part && before?.isNew && !objections.has(part));
    const hasBlocker = review.findings.some(({ blocking, waived }) => blocking && !waived);
    objections.set(part, hasBlocker || (review.vote === 'fail' && !review.excused));
    hearing.votes.set(role, { judge, objections, isNew });
    return isFurtherPart ? 'other' : 'review';
  }

  #hearingOf({ key, iteration, submission }: Begun): Hearing {
    const name = submission ?? CANDIDATE_IN_KEY.exec(key)?.[0] ?? String(iteration);
    const hearing = this.#hearings.get(name) ?? { votes: new Map(), gate: null };
    this.#hearings.set(name, hearing);
    this.#latest.set(submission ? dirname(submission) : iteration, hearing);
    return hearing;
  }

  #decide(
    place: number | string,
    { passed, reason }: SkimmedOf<'gate.decided'>['decision'],
    isOverridden: boolean,
  ): void {
    const hearing = this.#latest.get(place);
    const isBlocked = !passed && !isOverridden && !NOT_BY_JUDGES.includes(reason ?? '');
    if (hearing) hearing.gate = isBlocked ? 'blocked' : 'other';
  }

  #finding(id: string): Raised {
    const raised = this.#findings.get(id) ?? { by: [], isProved: false, isFalse: false };
    this.#findings.set(id, raised);
    return raised;
  }
}

/** The model that answered, by turn. A turn that never learnt it takes that of another with the same player. */
function servedModels(events: Skimmed[]): Map<number, string> {
  const players = new Map<number, string>();
  const byTurn = new Map<number, string>();
  const byPlayer = new Map<string | undefined, string>();
  for (const event of events) {
    if (event.type === 'turn.started') players.set(event.turn, `${event.agent}\n${event.model}`);
    if ((event.type !== 'turn.finished' && event.type !== 'turn.failed') || !event.servedModel) continue;
    byTurn.set(event.turn, event.servedModel);
    byPlayer.set(players.get(event.turn), event.servedModel);
  }
  for (const [turn, player] of players) {
    const served = byTurn.get(turn) ?? byPlayer.get(player);
    if (served) byTurn.set(turn, served);
  }
  return byTurn;
}
