import { errorMessage } from '../../base/errors.ts';
import type { EventBody } from '../journal/events.ts';
import type { WorkspacePort } from '../ports.ts';
import type { RunState } from '../state/state.ts';
import type { Execution } from './execution.ts';

/** Before a role works outside a copy. */
export async function backUpIgnored({ state, ports, log }: Execution): Promise<void> {
  for (const event of newWarnings(state, await ports.workspace.backUpIgnored())) log.record(event);
}

/** After a role or a check has worked outside a copy, however that ended: the run may never come to a gate. */
export async function rescueIgnored({ state, ports, log }: Execution): Promise<void> {
  for (const event of newWarnings(state, await ports.workspace.rescueIgnored())) log.record(event);
}

/** Before the run ends and its backup goes, since a host may have died in mid-turn. A failure must not keep it from ending. */
export async function lastLosses(state: RunState, workspace: WorkspacePort): Promise<EventBody[]> {
  const warnings = await workspace
    .rescueIgnored()
    .catch((error: unknown) => [
      `Your ignored files could not be checked for losses: ${errorMessage(error)}`,
    ]);
  return newWarnings(state, warnings);
}

function newWarnings(state: RunState, texts: string[]): EventBody[] {
  return texts
    .filter((text) => !state.warnings.includes(text))
    .map((text) => ({ type: 'warning.raised', text }));
}
