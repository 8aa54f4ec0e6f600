import { createWriteStream } from 'node:fs';
import { formatDuration } from '../../base/quantities.ts';
import type { Event } from '../../engine/journal/events.ts';
import { readJournal } from '../../engine/journal/file.ts';
import { exitCodeOf } from '../../engine/state/status.ts';
import { hostRun } from '../../host/host.ts';
import type { LiveRun } from '../../host/screen.ts';
import { printEvents } from '../../reports/progress.ts';
import { summary } from '../../reports/summary.ts';
import type { RunRecords } from '../../runs/records.ts';
import type { ResumeFlags } from '../flags.ts';

export interface Presentation {
  /** Headless output starts after this event. */
  afterSeq: number;
  onHosted?(): void;
}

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
    loadScreen: async () => (await import('../../../ui/cockpit/open.tsx')).openCockpit,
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
