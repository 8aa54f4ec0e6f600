import { closeSync, openSync } from 'node:fs';
import { failureMessage } from '../../base/disk-errors.ts';
import { UsageError } from '../../base/errors.ts';
import { dropHostSettings } from '../../host/spare-host.ts';
import type { StartReport } from '../../host/spawn-host.ts';
import { RunRecords } from '../../runs/records.ts';

const loadHost = () => import('../../host/host.ts');
const loadScreen = async () => (await import('../../../ui/cockpit/open.tsx')).openCockpit;

/** The background process behind a run. Only `takeHost` starts it, and `spawnHost` tells it its run. */
export async function host({ expectTerminal = false }: { expectTerminal?: boolean }): Promise<number> {
  dropHostSettings();
  const told = new Promise<string | null>((resolve) => {
    process.once('message', resolve).once('disconnect', () => resolve(null));
    if (!process.connected) resolve(null);
  });
  // What cannot be loaded fails again below, where there is a log to say so.
  await Promise.allSettled([loadHost(), expectTerminal && loadScreen()]);
  const folder = await told;
  if (folder === null)
    throw new UsageError('A host is started by `enbanc run` or `enbanc resume`, not by hand.');

  try {
    const records = new RunRecords(folder);
    moveTo(records);
    const { hostRun } = await loadHost();
    await hostRun({
      records,
      unattended: 'detached',
      expectsTerminal: expectTerminal,
      loadScreen,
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

/** Takes the run's folder as this process's own, and its log as standard output and error. */
function moveTo(records: RunRecords): void {
  process.chdir(records.folder);
  if (process.env.ENBANC_HOME) process.env.ENBANC_HOME = records.home;
  // A file is opened under the lowest number that is free.
  for (const descriptor of [1, 2]) {
    closeSync(descriptor);
    openSync(records.hostLog, 'a');
  }
}

/** The parent may have gone already, which is fine. */
function tellParent(report: StartReport): Promise<unknown> {
  return new Promise((resolve) => process.send?.(report, resolve) ?? resolve(null));
}
