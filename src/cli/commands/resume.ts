import { setTimeout as sleep } from 'node:timers/promises';
import { relay } from '../../../ui/terminal/relay.ts';
import { reloadSources } from '../../api/catalog.ts';
import { UsageError } from '../../base/errors.ts';
import { EXIT } from '../../engine/state/status.ts';
import { hostPid } from '../../host/client.ts';
import { sendCommand } from '../../host/send-command.ts';
import { readRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';
import { capsFrom, type ResumeFlags } from '../flags.ts';
import { isWatched, present } from '../launch/present.ts';
import { runToChange, type TargetFlags } from './target.ts';

const LEAVING_PATIENCE_MS = 20_000;
const POLL_MS = 50;

export async function resume(
  argument: string | undefined,
  flags: ResumeFlags & TargetFlags & { reload?: boolean },
): Promise<number> {
  const records = runToChange(argument, flags);
  if (!isWatched(flags) && readRun(records).outcome) await letHostLeave(records);
  const pid = hostPid(records);
  if (pid !== null && !isWatched(flags) && !flags.reload) {
    throw new UsageError(
      `${records.id} already has a host (pid ${pid}). Use \`enbanc attach\`, \`enbanc continue\` or \`enbanc logs --follow\`.`,
    );
  }
  const afterSeq = readRun(records).seq;
  const { hasHost } = await sendCommand(records, {
    name: 'resume',
    caps: capsFrom(flags),
    agents: flags.agent ?? {},
    sources: flags.reload ? reloadSources(readRun(records)) : undefined,
  });
  if (!hasHost || !(isWatched(flags) || flags.reload)) return present(records, flags, { afterSeq });
  if (isWatched(flags)) return relay(records);
  console.error(
    `${records.id} goes on with the new code, in its host. Follow it with \`enbanc logs --follow\`.`,
  );
  return 0;
}

export async function amend(text: string, flags: ResumeFlags & TargetFlags): Promise<number> {
  const records = runToChange(undefined, flags);
  if (!isWatched(flags) && readRun(records).outcome) await letHostLeave(records);
  const afterSeq = readRun(records).seq;
  const command = { name: 'amend', text, caps: capsFrom(flags), agents: flags.agent ?? {} } as const;
  const { hasHost } = await sendCommand(records, command);
  if (!hasHost) return present(records, flags, { afterSeq });
  if (isWatched(flags)) return relay(records);
  console.error(`${records.id} goes on in the cockpit that has it open, so its result is not known yet.`);
  return EXIT.person;
}

/** The host of a run that has just finished is still tidying up. One that stays has a terminal attached. */
async function letHostLeave(records: RunRecords): Promise<void> {
  const deadline = Date.now() + LEAVING_PATIENCE_MS;
  while (hostPid(records) !== null && Date.now() < deadline) await sleep(POLL_MS);
}
