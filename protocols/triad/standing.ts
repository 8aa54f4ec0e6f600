import { type Answer, prompts, unstable } from 'enbanc';
import { isHumanGateKey, NEXT_CYCLE } from './human-gate.ts';
import type { Action, Reply } from './replies.ts';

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

export interface Standing {
  phase: Phase;
  cycle: number;
  /** The artifact of the latest request. */
  lastRequest: string | null;
}

/** Reads the protocol's state from the journal. It moves when a turn ends, although the next may begin much later. */
export function standingOf(state: unstable.RunState): Standing {
  let phase: Phase = 'implementing';
  let cycle = 1;
  for (const [key, { turn, result }] of state.steps) {
    if (turn && isLive(state, turn)) phase = phaseAfter(state, turn) ?? phase;
    if (isHumanGateKey(key) && (result as Answer).choice === NEXT_CYCLE) {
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

/** What the gate decided, or else what it is about to. */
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
