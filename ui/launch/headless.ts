import { createWriteStream } from 'node:fs';
import type { Event } from '../../src/engine/events.ts';
import { readJournal } from '../../src/engine/journal.ts';
import { formatDuration } from '../../src/engine/quantities.ts';
import { exitCodeOf } from '../../src/engine/status.ts';
import { hostRun } from '../../src/host/host.ts';
import type { RunRecords } from '../../src/host/records.ts';
import type { LiveRun } from '../../src/host/screen.ts';
import type { ResumeFlags } from '../flags.ts';
import { printEvents } from '../text/progress.ts';
import { summary } from '../text/summary.ts';
import type { Presentation } from './present.ts';

/** Hosts a run in the foreground, printing its progress. Returns the exit code. */
export async function runHeadless(
  records: RunRecords,
  { wait, json = false }: ResumeFlags,
  { afterSeq, onHosted }: Presentation,
): Promise<number> {
  const [out, err] = [unblocked(process.stdout), unblocked(process.stderr)];
  const state = await hostRun({
    records,
    unattended: wait ? 'waiting' : 'headless',
    expectsTerminal: false,
    loadScreen: async () => (await import('../cockpit/open.tsx')).openCockpit,
    onReady(run) {
      onHosted?.();
      printEvents(readJournal(records.journal).events.slice(afterSeq), json, out);
      run.subscribe((events: Event[]) => printEvents(events, json, out));
      reportSilence(run, err);
    },
  });
  // With --json, standard output holds nothing but events.
  await new Promise((written) => (json ? err : out).write(`\n${summary(state, records, null)}\n`, written));
  await new Promise((written) => out.write('', written));
  return exitCodeOf(state);
}

/** Node writes to a terminal synchronously, so Ctrl+S or a stalled connection would stop the host, and every agent with it. */
function unblocked(stream: NodeJS.WriteStream & { fd: number }): NodeJS.WritableStream {
  return stream.isTTY
    ? createWriteStream('', { fd: stream.fd, autoClose: false }).on('error', () => {})
    : stream;
}

/** Heartbeats are no events, so a role that falls silent is reported on standard error. */
function reportSilence(run: LiveRun, stream: NodeJS.WritableStream): void {
  const reported = new Map<string, string>();
  run.subscribe(() => {
    for (const [role, { state, silentMs, reason }] of Object.entries(run.vitals().turns)) {
      if (state !== 'working' && reported.get(role) !== state) {
        const words = reason ?? `is ${state}: no sign of life for ${formatDuration(silentMs)}`;
        stream.write(`${role} ${words}\n`);
      }
      reported.set(role, state);
    }
  });
}
