import { type Gate, type Seat, unstable } from 'enbanc';
import type { MetaReply, Verdict } from '../replies.ts';
import type { Tally } from '../rules/tally.ts';
import { takeTally } from '../rules/tally.ts';
import { type Settings, settingsSchema } from '../settings.ts';
import { iterationId, judgeId, taskId } from './ids.ts';

/** One event of the original plugin, with the files that it saves at that moment. */
export interface Entry {
  type: string;
  payload: object;
  /** Contents by path: text as it is, anything else as JSON. */
  files?: Record<string, unknown>;
}

/** What stands in the records for a seat that the operator went on without. */
const STAND_IN_VERDICT = { score: 0, passed: false, confidence: 0, stand_in: true };
const STAND_IN_META = { verdict_quality: 'questionable', bias_detected: false, stand_in: true };

/** The original plugin's events and files for one iteration, which it counts from 0. */
export class IterationEntries {
  readonly #state: unstable.RunState;
  readonly #record: unstable.IterationRecord;
  readonly #settings: Settings;
  readonly #ids: { task_id: string; iteration_id: string };

  constructor(state: unstable.RunState, record: unstable.IterationRecord) {
    this.#state = state;
    this.#record = record;
    this.#settings = settingsSchema.parse(state.plan.settings);
    this.#ids = { task_id: taskId(state), iteration_id: iterationId(state, record.number) };
  }

  start(): Entry {
    const trigger = this.#record.number === 1 ? 'initial' : 'gate_blocked';
    return this.#entry('iteration.start', { ...this.#numbered(), trigger });
  }

  turnStart(role: string): Entry[] {
    const seat = unstable.seatOf(this.#state, role);
    const model = this.#model(seat);
    if (seat.stage === 'actor') {
      return [this.#entry('actor.start', { ...this.#numbered(), actor_model_id: model })];
    }
    if (seat.stage === 'jury') return [this.#entry('judge.start', this.#judge(seat))];
    const start = this.#entry('meta.start', { meta_model_id: model, verdicts_reviewed: this.#jury().length });
    return [...this.#consensus(), start];
  }

  /** The actor's turn is complete only with its candidate, which shows what kind of work it is. */
  actorComplete(): Entry {
    const turn = this.#state.lastTurns.get('actor');
    const entry = this.#entry('actor.complete', {
      ...this.#numbered(),
      success: true,
      duration_ms: turn?.ended?.elapsedMs,
      actor_model_id: this.#model(unstable.seatOf(this.#state, 'actor')),
      artifact_kind: this.#record.candidate?.empty ? 'message' : 'patch',
    });
    const work = this.#state.steps.get(`${this.#record.number}/actor/work`)?.result;
    return this.#saving(entry, 'actor.md', work);
  }

  empanelled(): Entry {
    const judges = this.#jury().map((seat) => {
      const { judge_id, judge_type, judge_model_id } = this.#judge(seat);
      return { judge_id, judge_type, model_id: judge_model_id };
    });
    const seats = judges.map(({ model_id, ...judge }) => ({
      ...judge,
      subagent: `tribunal-judge-${judge.judge_type}`,
      model: model_id,
    }));
    return this.#saving(
      this.#entry('jury.empaneled', { judges, panel_size: judges.length }),
      'jury.json',
      seats,
    );
  }

  turnComplete(role: string): Entry[] {
    const seat = unstable.seatOf(this.#state, role);
    if (seat.stage === 'actor') return [];
    if (seat.stage === 'meta') {
      const reply = this.#reply<MetaReply>(seat) ?? STAND_IN_META;
      return [
        this.#saving(
          this.#entry('meta.complete', { ...reply, meta_model_id: this.#model(seat) }),
          'meta.json',
        ),
      ];
    }
    const judge = this.#judge(seat);
    const feedback_summary = this.#state.lastTurns.get(role)?.failure?.message;
    const verdict = this.#reply<Verdict>(seat) ?? { ...STAND_IN_VERDICT, feedback_summary };
    return [
      this.#saving(this.#entry('verdict', { ...verdict, ...judge }), `verdicts/${judge.judge_id}.json`),
    ];
  }

  /** For the seat that was skipped last. */
  standIns(): Entry[] {
    const role = [...this.#record.reviews.keys()].at(-1);
    return role === undefined ? [] : this.turnComplete(role);
  }

  gate({ passed, decision, override }: Pick<Gate, 'passed' | 'decision' | 'override'>): Entry {
    const { number } = this.#record;
    const final_score = decision.score ?? 0;
    const overridden = override ? { overridden: true } : {};
    if (passed) {
      const payload = {
        ...this.#numbered(),
        final_score,
        judges_consulted: this.#jury().length,
        ...overridden,
      };
      return this.#saving(this.#entry('gate.passed', payload), 'gate.json', { passed, ...overridden });
    }
    const failed_criterion = this.#tally().breach?.criterion.name;
    const block = { reason: decision.reason ?? 'overridden', failed_criterion, ...overridden };
    const will_retry = unstable.hasIterationsLeft(this.#state);
    const retry = { will_retry, retry_iteration_number: will_retry ? number : undefined };
    const entry = this.#entry('gate.blocked', { ...this.#numbered(), final_score, ...block, ...retry });
    return this.#saving(entry, 'gate.json', { passed, ...block });
  }

  #consensus(): Entry[] {
    const tally = this.#tally();
    const votes = this.#jury().flatMap((seat) => {
      const verdict = this.#reply<Verdict>(seat);
      return verdict
        ? { judge_id: this.#judge(seat).judge_id, score: verdict.score, passed: verdict.passed }
        : [];
    });
    const consensus = this.#entry('consensus.reached', {
      aggregated_score: tally.aggregated,
      passed: tally.scoreMet,
      aggregation_method: this.#settings.rubric.aggregation_method,
      judges: votes.map(({ judge_id, score }) => ({ judge_id, score })),
    });
    const dissent = this.#entry('dissent.recorded', {
      disagreement_score: tally.dissent,
      judges: votes,
      resolution: null,
    });
    return [
      this.#saving(consensus, 'consensus.json'),
      ...(tally.dissentMet ? [] : [this.#saving(dissent, 'dissent.json')]),
    ];
  }

  #tally(): Tally {
    const { rubric, dissentThreshold } = this.#settings;
    const verdicts = this.#jury().map((seat) => this.#reply<Verdict>(seat));
    return takeTally({ rubric, verdicts, meta: null, dissent_threshold: dissentThreshold });
  }

  #jury(): Seat[] {
    return unstable.seatsIn(this.#state, this.#record).filter(({ stage }) => stage === 'jury');
  }

  #reply<Reply>({ role }: Seat): Reply | null {
    const { reviews, number } = this.#record;
    if (!reviews.get(role)) return null;
    const turn = this.#state.turns.findLast(
      (each) => each.role === role && each.iteration === number && each.state === 'done',
    );
    return turn?.result as Reply;
  }

  #judge(seat: Seat): { judge_id: string; judge_type: string; judge_model_id: string } {
    const judge_id = judgeId(this.#state, this.#record.number, seat.role);
    return { judge_id, judge_type: seat.kind, judge_model_id: this.#model(seat) };
  }

  #model({ agent, model }: Seat): string {
    return model ?? agent;
  }

  #numbered(): { iteration_number: number } {
    return { iteration_number: this.#record.number - 1 };
  }

  #entry(type: string, fields: object): Entry {
    return { type, payload: { ...this.#ids, ...fields } };
  }

  #saving(entry: Entry, name: string, content: unknown = entry.payload): Entry {
    return {
      ...entry,
      files: { [`${this.#ids.task_id}/iteration-${this.#ids.iteration_id}/${name}`]: content },
    };
  }
}
