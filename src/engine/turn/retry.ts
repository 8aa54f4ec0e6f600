import { CHOICES, type Question } from '../questions.ts';
import { playerKey, seatOf } from '../state/queries.ts';
import type { RunState, Turn } from '../state/state.ts';
import type { Failure } from '../vocabulary.ts';

export type Move = { kind: 'go' } | { kind: 'wait'; until: number } | { kind: 'ask'; turn: Turn };

type Remedy = 'retry' | 'afresh' | 'start-over' | 'correct' | 'wait' | 'ask';

const REMEDIES: Record<Failure['kind'], Remedy> = {
  crash: 'retry',
  deadline: 'retry',
  interrupted: 'retry',
  'lost-conversation': 'afresh',
  'context-overflow': 'start-over',
  'no-result': 'correct',
  'invalid-result': 'correct',
  'altered-candidate': 'correct',
  'rate-limit': 'wait',
  'not-started': 'ask',
  login: 'ask',
  quota: 'ask',
  refused: 'ask',
  blocked: 'ask',
  dialog: 'ask',
  halted: 'ask',
};

/** How often each remedy is tried before the operator is asked. */
const TRIES: Record<Remedy, number> = { retry: 1, afresh: 3, 'start-over': 1, correct: 1, wait: 5, ask: 0 };
const FIRST_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 24 * 3_600_000;

/** What to do about a step, given its failed turns. */
export function nextMove(setbacks: Turn[]): Move {
  const turn = setbacks.at(-1);
  if (!turn) return { kind: 'go' };
  const remedy = remedyFor(turn);
  const times = setbacks.filter((earlier) => remedyFor(earlier) === remedy).length;
  if (times > TRIES[remedy]) return { kind: 'ask', turn };
  if (remedy !== 'wait') return { kind: 'go' };
  const waitMs = turn.failure?.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (times - 1);
  if (waitMs > LONGEST_WAIT_MS) return { kind: 'ask', turn };
  return { kind: 'wait', until: (turn.ended?.at ?? 0) + waitMs };
}

/** When the limit lifts that another task has met with a seat's agent. A seat that can fall back tries for itself. */
export function sharedRateLimit(state: RunState, role: string): number | null {
  const seat = seatOf(state, role);
  const until =
    seat.task !== undefined && seat.fallback.length === 0 && state.rateLimits.get(playerKey(seat));
  return until && until > Date.now() ? until : null;
}

/** Whether a protocol that deals with failures itself gets this one. Only a person can answer an agent. */
export function isForProtocol(setbacks: Turn[], retriesFirst = false): boolean {
  const turn = setbacks.at(-1);
  if (!turn || turn.failure?.kind === 'blocked' || turn.failure?.kind === 'dialog') return false;
  return (remedyFor(turn) === 'retry' && !retriesFirst) || nextMove(setbacks).kind === 'ask';
}

/** What the role must be told about its last turn, if it can mend the fault itself. */
export function correctionFor(setbacks: Turn[]): string | null {
  return setbacks.findLast((turn) => remedyFor(turn) === 'correct')?.failure?.message ?? null;
}

export function failureQuestion({ key, role, failure }: Turn, dispensable: boolean): Question {
  const otherWays = [CHOICES.reassign, ...(dispensable ? [CHOICES.skip] : []), CHOICES.stop];
  if (failure?.kind === 'blocked') {
    const reply = { id: 'reply', label: 'Answer it', needs: 'text' } as const;
    const text = `${role} cannot go on: ${failure.message}`;
    return {
      key,
      kind: 'blocked',
      text,
      detail: failure.lastLines.join('\n'),
      role,
      choices: [reply, ...otherWays],
    };
  }
  return {
    key,
    kind: failure?.kind === 'dialog' ? 'dialog' : 'failure',
    text: `${role} gave no result: ${failure?.message}`,
    detail: failure?.lastLines.join('\n') ?? '',
    role,
    choices: [CHOICES.retry, ...otherWays],
  };
}

function remedyFor(turn: Turn): Remedy {
  return REMEDIES[turn.failure?.kind ?? 'crash'];
}
