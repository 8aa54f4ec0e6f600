import { UsageError } from '../../src/engine/usage-error.ts';
import { readRun } from '../../src/host/catalog.ts';
import { hostPid } from '../../src/host/client.ts';
import { spawnHost } from '../../src/host/spawn-host.ts';
import { relay } from '../terminal/relay.ts';
import { hasTerminal } from '../terminal/tty.ts';
import { runToChange, type TargetFlags } from './target.ts';

export async function attach(argument: string | undefined, flags: TargetFlags): Promise<number> {
  const records = runToChange(argument, flags);
  if (!hasTerminal()) {
    throw new UsageError('`attach` needs a terminal. Use `enbanc status` or `enbanc logs --follow`.');
  }
  // Looking at a finished run costs nothing. Setting agents to work again takes `resume`.
  if (hostPid(records) === null && readRun(records).outcome) await spawnHost(records, true);
  return relay(records);
}
