import { type Answer, type Candidate, prompts, type Snapshot, unstable } from 'enbanc';
import type { Action, Reply } from './replies.ts';

/** The kind of the question between two cycles, and the choice that begins the next. */
export const HUMAN_GATE = 'human-gate';
export const NEXT_CYCLE = 'next-cycle';
/** The kind of the question about edits that `finish` would leave unreviewed. It can begin a cycle too. */
export const UNREVIEWED = 'unreviewed';

export const ROLES = ['worker', 'reviewer'] as const;
export type Role = (typeof ROLES)[number];

/** The protocol's states: whose turn each is, and the actions that end it. The first of them is the turn's job. */
export const PHASES = {
  implementing: { turn: 'worker', actions: ['request'] },
  awaiting_review: { turn: 'reviewer', actions: ['verify'] },
  verifying: { turn: 'reviewer', actions: ['result'] },
  fixing: { turn: 'worker', actions: ['fix', 'request'] },
  closing: { turn: 'reviewer', actions: ['close'] },
  awaiting_human: { turn: 'human', actions: [] },
} satisfies Record<string, { turn: Role | 'human'; actions: Action[] }>;
export type Phase = keyof typeof PHASES;

export interface Progress {
  phase: Phase;
  cycle: number;
  /** The artifact of the latest request. */
  lastRequest: string | null;
}

/** What Triad keeps in the journal outside its steps. Null means unset. */
export interface Memos {
  /** The clients' ids. */
  'triad/sessions': Partial<Record<Role, string>>;
  /** The commit of the latest review snapshot. */
  'triad/snapshot': string;
  /** The round in which that snapshot was made. */
  'triad/snapshot-round': number;
  /** Enbanc's own snapshot, where that stands in for the commit of a client that makes none. */
  'triad/stand-in': string;
  /** The operator had uncommitted work at the latest request. */
  'triad/beside-operator': boolean;
  'triad/rollback': Rollback;
  /** The latest note, which the engine's command `remark` keeps under its own name. */
  remark: { from: string; text: string };
}

export interface Rollback {
  sha: string;
  /** The round in which it was asked for. Older journals do not say. */
  round?: number;
  /** Enbanc's own snapshot of the same files, which has their exact bytes. Null before any request. */
  files: Snapshot | null;
  /** The present files have been saved, so a client may be told to reset them. */
  isSaved: boolean;
}

/** Reads the protocol's state from the journal. The phase moves when a turn ends, even if the next begins much later. */
export function progressOf(state: unstable.RunState): Progress {
  let phase: Phase = 'implementing';
  let cycle = 1;
  for (const [key, { turn, result }] of state.steps) {
    if (turn && isLive(state, turn)) phase = phaseAfter(state, turn) ?? phase;
    const isBetweenCycles = [HUMAN_GATE, UNREVIEWED].some((kind) => key.replace(/#\d+$/, '').endsWith(kind));
    if (isBetweenCycles && (result as Answer).choice === NEXT_CYCLE) {
      phase = 'implementing';
      cycle++;
    }
  }
  const turn = unfinishedTurn(state);
  const requests = state.turns.filter((each) => each.role === 'worker' && isLive(state, each));
  return {
    phase: (turn && phaseDuring(turn)) ?? phase,
    cycle,
    lastRequest: requests.map(artifactOf).findLast((artifact) => artifact !== undefined) ?? null,
  };
}

/** The turn that runs, or that failed and will be tried again. */
export function unfinishedTurn(state: unstable.RunState): unstable.Turn | null {
  const turn = state.turns.at(-1);
  const isUnfinished = turn?.state === 'running' || (turn && state.setbacks.has(turn.key));
  return turn && isUnfinished && isLive(state, turn) && phaseDuring(turn) ? turn : null;
}

export function roleFor(action: Action): Role {
  return action === 'request' || action === 'fix' ? 'worker' : 'reviewer';
}

export function openHumanGate({ questions }: unstable.RunState): unstable.OpenQuestion | undefined {
  return questions.find(({ kind }) => kind === HUMAN_GATE);
}

export function recall<Name extends keyof Memos>(
  { memos }: unstable.RunState,
  name: Name,
): Memos[Name] | null {
  return (memos.get(name) as Memos[Name] | undefined) ?? null;
}

/** The commit of the latest review snapshot, unless a rewind has taken it off the branch. */
export function reviewSnapshot(state: unstable.RunState): string | null {
  const round = recall(state, 'triad/snapshot-round');
  return round && unstable.iterationRecord(state, round).abandoned ? null : recall(state, 'triad/snapshot');
}

export function latestCandidate(state: unstable.RunState): Candidate | undefined {
  return unstable
    .liveIterations(state)
    .flatMap(({ candidateKey }) => (state.steps.get(candidateKey)?.result as Candidate | undefined) ?? [])
    .at(-1);
}

export function lastNote(state: unstable.RunState): string | null {
  const note = recall(state, 'remark');
  return note && `${note.from}: ${note.text}`;
}

function phaseDuring({ job }: unstable.Turn): Phase | undefined {
  return (Object.keys(PHASES) as Phase[]).find((phase) => PHASES[phase].actions[0] === job);
}

function phaseAfter(state: unstable.RunState, turn: unstable.Turn): Phase | undefined {
  switch (turn.job) {
    case 'request':
    case 'fix':
      return artifactOf(turn) === undefined ? 'implementing' : 'awaiting_review';
    case 'verify':
      return 'verifying';
    case 'result':
      return passes(state, turn) ? 'closing' : 'fixing';
    case 'close':
      return 'awaiting_human';
    default:
      return undefined;
  }
}

/** Whether the round's gate passed or, before the gate, is about to pass. */
function passes(state: unstable.RunState, turn: unstable.Turn): boolean {
  const { gate, candidate } = unstable.iterationRecord(state, turn.iteration);
  const isRed = candidate !== null && prompts.redChecks(candidate).length > 0;
  return gate?.passed ?? !((turn.result as Reply<'result'>).must_fix || isRed);
}

function artifactOf({ result }: unstable.Turn): string | undefined {
  return (result as Reply<'fix'> | null)?.artifact;
}

/** A reset abandons every iteration before it. */
function isLive(state: unstable.RunState, { iteration }: unstable.Turn): boolean {
  return !unstable.iterationRecord(state, iteration).abandoned;
}
