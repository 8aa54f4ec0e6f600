import * as z from 'zod';
import { UsageError } from '../base/errors.ts';
import type { RunRecords } from '../runs/records.ts';
import { takeHost } from './spare-host.ts';

/** What a new host tells the process that started it. */
const startReportSchema = z.object({ state: z.enum(['ready', 'refused', 'failed']), message: z.string() });
export type StartReport = z.infer<typeof startReportSchema>;

/** Gives a run a host in the background. */
export async function spawnHost(records: RunRecords, expectsTerminal: boolean): Promise<void> {
  const host = takeHost(expectsTerminal);
  const report = await new Promise<StartReport>((resolve, reject) => {
    host.once('error', reject);
    host.once('message', (message) => resolve(startReportSchema.parse(message)));
    host.once('disconnect', () =>
      resolve({ state: 'failed', message: `The host did not start. See ${records.hostLog}.` }),
    );
    // A host that has gone cannot be told, which `disconnect` reports.
    if (host.connected) host.send(records.folder, () => {});
  });
  if (host.connected) host.disconnect();
  host.unref();
  if (report.state === 'refused') throw new UsageError(report.message);
  if (report.state === 'failed') throw new Error(report.message);
}
