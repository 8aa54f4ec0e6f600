import { sandboxFault } from '../../../runners/sandbox/bubblewrap.ts';
import { listed } from '../../base/quantities.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Seat } from '../../engine/vocabulary.ts';
import { agentSpec, isExternal, playersOf } from '../roster.ts';
import { confinedAdapter, isSandboxed } from './state.ts';

/** What the sandbox confines in a run and what it does not, for before the run starts. */
export function sandboxNotices(plan: Plan): string[] {
  if (!isSandboxed(plan))
    return [`${whyNone(plan)}; checks, and shells with no sandbox of their own, can write all that you can`];
  const isConfined = ({ agent, access }: Seat): boolean =>
    confinedAdapter(plan, agentSpec(plan, agent), access) !== null;
  const confined = rolesThat(plan, isConfined);
  const free = rolesThat(plan, (seat) => !isConfined(seat) && !isExternal(plan, seat.agent));
  const outside = rolesThat(plan, ({ agent }) => isExternal(plan, agent));
  const more = plan.sandbox?.writable ?? [];
  const all = (names: string[]): string => listed(names, names.length);
  return [
    'records, git hooks and git config are read-only; the network is open',
    ...(confined.length > 0 ? ['built-in agents write only their folder, state, caches and temp files'] : []),
    `may write elsewhere too: ${confined.length + outside.length > 0 ? all([...free, 'checks']) : 'all roles and checks'}`,
    ...(more.length > 0 ? [`writable for all: ${all(more)}`] : []),
    ...(outside.length > 0 ? [`not sandboxed: ${all(outside)}`] : []),
  ];
}

function whyNone({ sandbox }: Plan): string {
  const fault = sandbox?.state === 'off' ? null : sandboxFault();
  return fault ? `none, since ${fault.cause} (see \`enbanc doctor\`)` : 'off';
}

/** Each role, and the role as each other agent that may come to play it. */
function rolesThat({ seats }: Plan, fits: (seat: Seat) => boolean): string[] {
  const names = seats.flatMap((seat) =>
    playersOf(seat)
      .filter((player) => fits({ ...seat, ...player }))
      .map(({ agent }) => (agent === seat.agent ? seat.role : `${seat.role} as ${agent}`)),
  );
  return [...new Set(names)];
}
