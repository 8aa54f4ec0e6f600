import { withProgress } from '../../../ui/terminal/progress.ts';
import { relay } from '../../../ui/terminal/relay.ts';
import { hasTerminal } from '../../../ui/terminal/tty.ts';
import { spawnHost } from '../../host/spawn-host.ts';
import type { RunRecords } from '../../runs/records.ts';
import { printStatus } from '../commands/status.ts';
import type { ResumeFlags } from '../flags.ts';
import type { Presentation } from './headless.ts';

/** Whether the flags and the terminal call for the cockpit. */
export function isWatched({ headless, detach, json, wait }: ResumeFlags): boolean {
  return hasTerminal() && !(headless || detach || json || wait);
}

/** Gives a run a host: in the background, behind the cockpit, or in this process. Returns the exit code. */
export async function present(
  records: RunRecords,
  flags: ResumeFlags,
  presentation: Presentation,
): Promise<number> {
  if (!flags.detach && !isWatched(flags)) {
    const { runHeadless } = await import('./headless.ts');
    return runHeadless(records, flags, presentation);
  }
  await withProgress(`Starting ${records.id}`, () => spawnHost(records, !flags.detach), {
    onInterrupt: null,
  });
  presentation.onHosted?.();
  if (!flags.detach) return relay(records);
  if (flags.json) await printStatus(records, true);
  else console.log(`${records.id} runs in the background. Watch it with \`enbanc attach ${records.id}\`.`);
  return 0;
}
