import { protocolOf } from '../api/catalog.ts';
import type { Command } from '../engine/controls/command.ts';
import { settleCommands } from '../engine/driver.ts';
import { claimCheckout } from '../runs/checkout-lock.ts';
import { reapRun } from '../runs/leftovers.ts';
import type { Lock } from '../runs/lock.ts';
import type { RunRecords } from '../runs/records.ts';
import { openLog } from './open-log.ts';
import { needsCheckout, recoveryHint, submit } from './submit.ts';
import { openWorkspace } from './workspace/run-workspace.ts';

/** Records a command for a run that has no host. The caller holds the run's lock. */
export async function recordWithoutHost(records: RunRecords, command: Command): Promise<string> {
  const log = openLog(records);
  const { state } = log;
  let checkout: Lock | null = null;
  try {
    if (needsCheckout(state, command)) checkout = claimCheckout(records, state.plan.repository.root);
    const workspace = openWorkspace(records, log);
    const message = await submit(log, workspace, protocolOf, command);
    if (checkout || state.controls.stopping) {
      await reapRun(records, checkout);
      await settleCommands(log, workspace);
    }
    if (state.outcome) await workspace.removeCopies();
    return message + recoveryHint(state, command);
  } finally {
    checkout?.release();
    log.close();
  }
}
