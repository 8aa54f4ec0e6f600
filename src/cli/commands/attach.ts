import { relay } from '../../../ui/terminal/relay.ts';
import { hasTerminal } from '../../../ui/terminal/tty.ts';
import { UsageError } from '../../base/errors.ts';
import { hostPid } from '../../host/client.ts';
import { spawnHost } from '../../host/spawn-host.ts';
import { readRun } from '../../runs/catalog.ts';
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
