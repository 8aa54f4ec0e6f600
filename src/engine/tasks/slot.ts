import type { Execution } from '../scope/execution.ts';
import { taskAt } from '../state/tasks.ts';

/** A task gives up its place while it waits for the operator. Its next turn or check waits until it has one again. */
export async function waitForSlot(execution: Execution, key: string): Promise<void> {
  const task = taskAt(execution.state, key);
  if (task && !task.hasSlot) await execution.until(() => task.hasSlot);
}
