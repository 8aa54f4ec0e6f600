import { failureMessage } from '../../base/disk-errors.ts';
import { UsageError } from '../../base/errors.ts';
import { hostRun } from '../../host/host.ts';
import type { StartReport } from '../../host/spawn-host.ts';
import { RunRecords } from '../../runs/records.ts';

/** The background process behind a run. Only `spawnHost` starts it. */
export async function host(
  folder: string,
  { expectTerminal = false }: { expectTerminal?: boolean },
): Promise<number> {
  try {
    await hostRun({
      records: new RunRecords(folder),
      unattended: 'detached',
      expectsTerminal: expectTerminal,
      loadScreen: async () => (await import('../../../ui/cockpit/open.tsx')).openCockpit,
      onReady: () => void tellParent({ state: 'ready', message: '' }),
    });
    return 0;
  } catch (error) {
    await tellParent({
      state: error instanceof UsageError ? 'refused' : 'failed',
      message: failureMessage(error),
    });
    throw error;
  }
}

/** The parent may have gone already, which is fine. */
function tellParent(report: StartReport): Promise<unknown> {
  return new Promise((resolve) => process.send?.(report, resolve) ?? resolve(null));
}
