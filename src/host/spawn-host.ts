import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import * as z from 'zod';
import { UsageError } from '../base/errors.ts';
import type { RunRecords } from '../runs/records.ts';

/** What a new host tells the process that started it. */
const startReportSchema = z.object({ state: z.enum(['ready', 'refused', 'failed']), message: z.string() });
export type StartReport = z.infer<typeof startReportSchema>;

/** In a flood, V8 would grow it to 48 MB, for no gain in speed. */
const SMALL_YOUNG_HEAP = '--max-semi-space-size=8';

/** Starts the run's host in a session of its own, where closing the terminal cannot reach it. */
export async function spawnHost(records: RunRecords, expectsTerminal: boolean): Promise<void> {
  const log = openSync(records.hostLog, 'a');
  const entry = process.argv[1] as string;
  const host = spawn(
    process.execPath,
    [SMALL_YOUNG_HEAP, entry, 'host', records.folder, ...(expectsTerminal ? ['--expect-terminal'] : [])],
    {
      cwd: records.folder,
      env: { ...process.env, ...(process.env.ENBANC_HOME && { ENBANC_HOME: records.home }) },
      detached: true,
      stdio: ['ignore', log, log, 'ipc'],
    },
  );
  closeSync(log);
  const report = await new Promise<StartReport>((resolve, reject) => {
    host.once('error', reject);
    host.once('message', (message) => resolve(startReportSchema.parse(message)));
    host.once('disconnect', () =>
      resolve({ state: 'failed', message: `The host did not start. See ${records.hostLog}.` }),
    );
  });
  if (host.connected) host.disconnect();
  host.unref();
  if (report.state === 'refused') throw new UsageError(report.message);
  if (report.state === 'failed') throw new Error(report.message);
}
