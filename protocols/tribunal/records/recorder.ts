import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { unstable } from 'enbanc';
import { settingsSchema } from '../settings.ts';
import { entriesFor } from './entries.ts';
import { eventId, machineId, projectKey, taskId } from './ids.ts';
import type { Entry } from './iteration-entries.ts';

interface Destination {
  folder: string;
  log: string;
}

/**
 * Keeps the files and the event log of the original Tribunal plugin, derived from the journal. The
 * log's length says how far an earlier host got, so that nothing is written twice.
 */
export function recorder(runFolder: string): (event: unstable.Event) => void {
  const own = { folder: join(runFolder, 'tribunal'), log: join(runFolder, 'tribunal', 'events.jsonl') };
  const alreadyWritten = existsSync(own.log) ? readFileSync(own.log, 'utf8').split('\n').length - 1 : 0;
  let sequence = 0;
  let state: unstable.RunState | null = null;

  return (event) => {
    if (state) unstable.apply(state, event);
    else state = unstable.fold([event]);
    for (const entry of entriesFor(event, state)) {
      const number = sequence++;
      if (number < alreadyWritten) continue;
      const line = JSON.stringify(envelope(entry, event, state, number));
      for (const destination of [own, ...onlooker(state)]) write(destination, entry, line);
    }
  };
}

function onlooker(state: unstable.RunState): Destination[] {
  if (!settingsSchema.parse(state.plan.settings).onlooker) return [];
  const root = process.env.ONLOOKER_DIR || join(homedir(), '.onlooker');
  const log = process.env.ONLOOKER_EVENTS_LOG || join(root, 'logs', 'onlooker-events.jsonl');
  return [{ folder: join(root, 'tribunal', projectKey(state.plan.repository)), log }];
}

function envelope(
  { type, payload }: Entry,
  event: unstable.Event,
  state: unstable.RunState,
  sequence: number,
): object {
  return {
    id: eventId(state, sequence),
    schema_version: '1.0',
    runtime: 'enbanc',
    plugin: 'tribunal',
    machine_id: machineId(),
    timestamp: event.at,
    session_id: state.id,
    sequence,
    event_type: `tribunal.${type}`,
    payload: { task_id: taskId(state), ...payload },
    redacted: false,
  };
}

function write({ folder, log }: Destination, { files = {} }: Entry, line: string): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${typeof content === 'string' ? content : JSON.stringify(content, null, 2)}\n`);
  }
  mkdirSync(dirname(log), { recursive: true });
  appendFileSync(log, `${line}\n`);
}
