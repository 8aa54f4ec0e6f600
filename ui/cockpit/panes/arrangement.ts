import type { RunState } from '../../../src/engine/state/state.ts';
import { getVitals, paneSeats } from '../../state/run.ts';
import type { UiState } from '../../state/ui.ts';
import { type Layout, layOut } from './layout.ts';
import { type RoleStatus, roleStatus } from './role-status.ts';

const CLAIM_ON_ROOM: RoleStatus['phase'][] = ['working', 'stuck', 'over'];

/** Where the panes are now. The screen draws by it, and the mouse aims by it. */
export function arrangement(
  run: RunState,
  { size, zoomed, focus }: Pick<UiState, 'size' | 'zoomed' | 'focus'>,
): Layout {
  const seats = paneSeats(run);
  const roles = seats.map(({ role }) => role);
  const inPhase = (phase: RoleStatus['phase']): string[] =>
    roles.filter((role) => roleStatus(run, role, getVitals()).phase === phase);
  return layOut({
    size,
    zoomed,
    roles,
    // The focus, then who is at work, then who has had a say in this iteration.
    wanted: [...new Set([focus, ...CLAIM_ON_ROOM.flatMap(inPhase)])],
    judges: run.plan.board === 'judges' ? seats.filter(({ part }) => part === 'reviewer').length : 0,
  });
}
