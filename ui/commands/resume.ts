import { UsageError } from '../../src/engine/usage-error.ts';
import { readRun } from '../../src/host/catalog.ts';
import { hostPid } from '../../src/host/client.ts';
import { sendCommand } from '../../src/host/send-command.ts';
import { capsFrom, type ResumeFlags } from '../flags.ts';
import { isWatched, present } from '../launch/present.ts';
import { relay } from '../terminal/relay.ts';
import { runToChange, type TargetFlags } from './target.ts';

export async function resume(
  argument: string | undefined,
  flags: ResumeFlags & TargetFlags,
): Promise<number> {
  const records = runToChange(argument, flags);
  const pid = hostPid(records);
  if (pid !== null && !isWatched(flags)) {
    throw new UsageError(
      `${records.id} already has a host (pid ${pid}). Use \`enbanc attach\`, \`enbanc continue\` or \`enbanc logs --follow\`.`,
    );
  }
  const afterSeq = readRun(records).seq;
  const { hasHost } = await sendCommand(records, {
    name: 'resume',
    caps: capsFrom(flags),
    agents: flags.agent ?? {},
  });
  return hasHost && isWatched(flags) ? relay(records) : present(records, flags, { afterSeq });
}
