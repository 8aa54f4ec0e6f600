import type { RunState } from '../../../src/engine/state/state.ts';
import { type RoleStatus, roleStatus } from '../../scores/role-status.ts';
import { paneSeats, showsAllTasks } from '../../state/pane-seats.ts';
import { isContest, rivalsOf } from '../../state/rivals.ts';
import { getVitals } from '../../state/run.ts';
import type { UiState } from '../../state/ui.ts';
import { FEWEST_STRIP_ROWS, type Layout, layOut } from './layout.ts';

const CLAIM_ON_ROOM: RoleStatus['phase'][] = ['working', 'stuck', 'over'];
const TASK_BOARD_COLS = 60;
/** Below the one pane of a narrow screen. */
const TASK_ROWS = 8;

/** Where the panes are now. The screen draws by it, and the mouse aims by it. */
export function arrangement(
  run: RunState,
  { size, zoomed, focus }: Pick<UiState, 'size' | 'zoomed' | 'focus'>,
): Layout {
  const seats = paneSeats(run);
  const roles = seats.map(({ role }) => role);
  const inPhase = (phase: RoleStatus['phase']): string[] =>
    roles.filter((role) => run.lastTurns.has(role) && roleStatus(run, role, getVitals()).phase === phase);
  const isQueue = showsAllTasks(run);
  // The focus, then who is at work, then who has had a say in this iteration.
  const claims = [focus, ...CLAIM_ON_ROOM.flatMap(inPhase), ...(isQueue ? roles : [])];
  const wanted = [...new Set(claims)].filter((role) => roles.includes(role) || !run.plan.tasks);
  const judges = run.plan.board === 'judges' ? seats.filter(({ part }) => part === 'reviewer').length : 0;
  return layOut({
    size,
    zoomed,
    roles,
    wanted: wanted.length > 0 ? wanted : roles.slice(0, 1),
    boardCols: isQueue ? TASK_BOARD_COLS : 29 + 5 * judges,
    stripRows: zoomed ? FEWEST_STRIP_ROWS : stripRowsOf(run),
  });
}

function stripRowsOf(run: RunState): number {
  if (showsAllTasks(run)) return Math.min(run.tasks.size, Math.max(TASK_ROWS, (run.plan.parallel ?? 1) + 1));
  return isContest(run) ? 1 + rivalsOf(run).length : FEWEST_STRIP_ROWS;
}
