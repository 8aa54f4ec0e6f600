import { type RoleStatus, roleStatus } from '../screens/role-status.ts';
import type { Cockpit } from './cockpit.ts';
import { type Layout, layOut } from './layout.ts';

const CLAIM_ON_ROOM: RoleStatus['phase'][] = ['working', 'stuck', 'over'];

/** Where the panes are now. The screen draws by it, and the mouse aims by it. */
export function arrangement(cockpit: Cockpit): Layout {
  const { seats, state, ui } = cockpit;
  return layOut({
    size: ui.size,
    zoomed: ui.zoomed,
    roles: seats.map(({ role }) => role),
    wanted: wantedRoles(cockpit),
    judges: state.plan.board === 'judges' ? seats.filter(({ part }) => part === 'reviewer').length : 0,
  });
}

/** The focus, then who is at work, then who has had a say in this iteration. */
function wantedRoles({ state, seats, ui, vitals }: Cockpit): string[] {
  const inPhase = (phase: RoleStatus['phase']): string[] =>
    seats.map(({ role }) => role).filter((role) => roleStatus(state, role, vitals).phase === phase);
  return [...new Set([ui.focus, ...CLAIM_ON_ROOM.flatMap(inPhase)])];
}
