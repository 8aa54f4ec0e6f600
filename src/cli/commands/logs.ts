import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../../base/errors.ts';
import { namedSeat } from '../../engine/controls/command.ts';
import { readJournal } from '../../engine/journal/file.ts';
import { hostPid } from '../../host/client.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { printEvents } from '../../reports/progress.ts';
import { readRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';
import { runToRead, type TargetFlags } from './target.ts';

interface LogsFlags extends TargetFlags {
  role?: string;
  follow?: boolean;
  json?: boolean;
}

const POLL_MS = 200;

export async function logs(argument: string | undefined, flags: LogsFlags): Promise<number> {
  const records = runToRead(argument, flags);
  const { role, follow = false, json = false } = flags;
  if (role !== undefined && follow) {
    throw new UsageError('--follow shows events, not a pane. Use `enbanc attach` to watch a role.');
  }
  if (role === undefined) await printJournal(records, follow, json);
  else await printPane(records, role, json);
  return 0;
}

async function printJournal(records: RunRecords, follow: boolean, json: boolean): Promise<void> {
  let printed = 0;
  let size = 0;
  for (let isOver = false; ; await sleep(POLL_MS)) {
    const isLast = !follow || hostPid(records) === null || !process.stdout.writable;
    if (statSync(records.journal).size !== size) {
      const { events, wholeBytes } = readJournal(records.journal);
      printEvents(events.slice(printed), json);
      printed = events.length;
      size = wholeBytes;
      isOver = events.at(-1)?.type === 'run.finished';
    }
    if (isLast || isOver) return;
  }
}

async function printPane(records: RunRecords, name: string, json: boolean): Promise<void> {
  const { turnText } = await import('../../host/panes.ts');
  const state = readRun(records);
  const { role } = namedSeat(state, name);
  for (const turn of state.turns.filter((each) => each.role === role)) {
    const text = turnText(records, turn);
    console.log(
      json
        ? jsonLine({ v: 1, run: state.id, turn: turn.number, role, iteration: turn.iteration, text })
        : `${plain(text)}\n`,
    );
  }
}
