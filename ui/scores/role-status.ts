import { formatDuration } from '../../src/base/quantities.ts';
import { currentIteration } from '../../src/engine/state/queries.ts';
import type { RunState, Turn } from '../../src/engine/state/state.ts';
import { roleState, type Vitals } from '../../src/engine/state/status.ts';
import { nextMove } from '../../src/engine/turn/retry.ts';
import { vote } from '../../src/reports/facts.ts';
import { glyph, type ToneName } from '../style/tone.ts';

/** Where a role stands in this iteration: a glyph for the pipeline, and words for its pane. */
export interface RoleStatus {
  sign: string;
  words: string;
  /** The same in fewer columns. */
  brief: string;
  tone: ToneName;
  phase: 'ahead' | 'working' | 'stuck' | 'over';
}

export function roleStatus(state: RunState, role: string, vitals: Vitals): RoleStatus {
  const turn = state.lastTurns.get(role);
  const review = (turn?.submission && turn.review) || currentIteration(state)?.reviews.get(role);
  if (turn?.state === 'running') return turnStatus(state, turn, vitals);
  if (review === null) return status('-', 'skipped', 'faint', 'over');
  if (review?.vote === 'pass') return status(glyph.pass, vote(review), 'good', 'over');
  if (review?.vote === 'fail') return status(glyph.fail, vote(review), 'bad', 'over');
  if (turn?.iteration !== state.iteration) {
    const wasDone = review !== undefined || isAuthorOfCandidate(state, role);
    return wasDone
      ? status(glyph.pass, 'done', 'none', 'over')
      : status(glyph.idle, 'idle', 'faint', 'ahead');
  }
  return turnStatus(state, turn, vitals);
}

function turnStatus(state: RunState, turn: Turn, vitals: Vitals): RoleStatus {
  const { silentMs = 0, elapsedMs = 0 } = vitals.turns[turn.role] ?? {};
  const silent = formatDuration(silentMs);
  const current = roleState(state, turn.role, vitals);
  switch (current) {
    case 'working':
      return {
        ...status(
          glyph.working,
          `working ${formatDuration(elapsedMs)} ${glyph.heartbeat} ${silent}`,
          'accent',
          'working',
        ),
        brief: `${glyph.heartbeat} ${silent}`,
      };
    case 'quiet':
      return status(glyph.quiet, `quiet ${silent}`, 'attention', 'working');
    case 'stalled':
      return status(glyph.warning, `stalled ${silent}`, 'bad', 'working');
    case 'needs-you':
      return status(glyph.warning, 'needs you', 'attention', 'working');
    case 'frozen':
      return status(glyph.frozen, 'frozen', 'attention', 'working');
    case 'rate-limited':
      return status(glyph.quiet, `rate limit, ${countdown(state, turn)} to go`, 'attention', 'stuck');
    case 'done':
      // A finished turn that has been superseded is due again.
      if (!state.steps.has(turn.key)) return status(glyph.idle, 'idle', 'faint', 'ahead');
      return {
        ...status(glyph.pass, `done ${formatDuration(turn.ended?.elapsedMs ?? 0)}`, 'none', 'over'),
        brief: 'done',
      };
    case 'failed':
      // Never a cross: that would read as a vote.
      return {
        ...status(glyph.warning, `no result: ${turn.failure?.kind}`, 'attention', 'stuck'),
        brief: 'no result',
      };
    default:
      return status(glyph.warning, current, 'attention', 'stuck');
  }
}

/** After a rewind, the author's latest turn is not the one that made the candidate. */
function isAuthorOfCandidate(state: RunState, role: string): boolean {
  // The work of the first iteration after a pick was done in a fork, under another seat.
  const isAdopted =
    state.pick !== null &&
    !state.turns.some((turn) => turn.role === role && turn.iteration >= state.iteration);
  return (
    Boolean(currentIteration(state)?.candidate) &&
    state.seats.some((seat) => seat.role === role && seat.part === 'author') &&
    (isAdopted || state.turns.some((turn) => turn.role === role && turn.iteration === state.iteration))
  );
}

function countdown(state: RunState, turn: Turn): string {
  const move = nextMove(state.setbacks.get(turn.key) ?? []);
  return formatDuration(move.kind === 'wait' ? Math.max(0, move.until - Date.now()) : 0);
}

function status(sign: string, words: string, tone: ToneName, phase: RoleStatus['phase']): RoleStatus {
  return { sign, words, brief: words, tone, phase };
}
