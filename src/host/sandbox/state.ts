import { type Adapter, grantFor } from '../../../runners/agents/adapter.ts';
import { adapterFor, builtInAgents } from '../../../runners/agents/index.ts';
import type { TurnRequest } from '../../../runners/contract.ts';
import { sandboxFault } from '../../../runners/sandbox/bubblewrap.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Seat } from '../../engine/vocabulary.ts';

/** A run that was planned before there was a sandbox goes on without one. */
export function isSandboxed({ sandbox }: Plan): boolean {
  return sandbox?.state === 'on' && sandboxFault() === null;
}

/** Records that a plan's sandbox cannot start here. */
export function withSandboxTried(plan: Plan): Plan {
  const { sandbox } = plan;
  if (sandbox?.state !== 'on' || isSandboxed(plan)) return plan;
  return { ...plan, sandbox: { ...sandbox, state: 'unavailable' } };
}

/** For a run that was launched with a sandbox, and resumed where none starts. */
export function lostSandboxWarnings({ sandbox }: Plan): string[] {
  const fault = sandbox?.state === 'on' ? sandboxFault() : null;
  return fault ? [`The run goes on without its sandbox, since ${fault.cause}.`] : [];
}

/** The adapter of an agent that writes only where it is let. Of any other program we cannot know what it needs. */
export function confinedAdapter(
  { fullAccess }: Plan,
  agent: TurnRequest['agent'],
  access: Seat['access'],
): Adapter | null {
  const adapter = adapterFor(agent);
  return adapter && builtInAgents.includes(adapter) && grantFor(access, fullAccess) !== 'full'
    ? adapter
    : null;
}
