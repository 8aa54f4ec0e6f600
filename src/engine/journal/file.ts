import { closeSync, fdatasyncSync, ftruncateSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { naming } from '../../base/disk-errors.ts';
import { type Event, envelopeSchema, eventBodySchema, JOURNAL_VERSION } from './events.ts';

/** Zod compiles a schema on first use, which takes longer than reading a short journal does without. */
const LINES_WORTH_COMPILING = 1000;

/** A journal that cannot be trusted. It is reported and left exactly as it is. */
export class JournalError extends Error {
  override name = 'JournalError';
}

export interface JournalContents {
  events: Event[];
  /** The size of the whole lines. What follows them is a write that was cut off. */
  wholeBytes: number;
}

export function readJournal(path: string): JournalContents {
  const bytes = readFileSync(path);
  const wholeBytes = bytes.lastIndexOf('\n') + 1;
  const lines = bytes.toString('utf8', 0, wholeBytes).split('\n').slice(0, -1);
  const events = lines.map((line, index) => parseLine(line, index + 1, path));
  if (events[0]?.type !== 'run.started') throw damaged(path, 1, 'it does not start a run');
  return { events, wholeBytes };
}

/** Appends to a journal. Only the holder of the run's lock may have one. */
export class JournalWriter {
  readonly #path: string;
  readonly #file: number;
  #wholeBytes: number;
  #mayBeTorn = true;

  constructor(path: string, wholeBytes: number) {
    this.#path = path;
    this.#file = openSync(path, 'a', 0o600);
    this.#wholeBytes = wholeBytes;
  }

  /** Returns once the events are on disk. */
  append(events: Event[]): void {
    const lines = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
    // Writing after a torn line would turn it into damage in the middle.
    if (this.#mayBeTorn) ftruncateSync(this.#file, this.#wholeBytes);
    this.#mayBeTorn = true;
    naming(this.#path, () => {
      writeFileSync(this.#file, lines);
      fdatasyncSync(this.#file);
    });
    this.#mayBeTorn = false;
    this.#wholeBytes += lines.length;
  }

  close(): void {
    closeSync(this.#file);
  }
}

function parseLine(line: string, number: number, path: string): Event {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw damaged(path, number, 'it is not JSON');
  }
  const options = { jitless: number < LINES_WORTH_COMPILING };
  const envelope = envelopeSchema.safeParse(json, options);
  if (!envelope.success) throw damaged(path, number, 'it is not an event');
  if (envelope.data.v > JOURNAL_VERSION) {
    throw new JournalError(`${path} was written by a newer Enbanc. Upgrade to open it.`);
  }
  if (envelope.data.seq !== number) throw damaged(path, number, `it is numbered ${envelope.data.seq}`);
  const body = eventBodySchema.safeParse(json, options);
  if (!body.success) throw damaged(path, number, `its "${body.error.issues[0]?.path.join('.')}" is wrong`);
  return { ...envelope.data, ...body.data };
}

function damaged(path: string, line: number, cause: string): JournalError {
  return new JournalError(
    `${path}:${line} is damaged: ${cause}. The file was left as it is. ` +
      'Restore it, or cut it off before that line to go on from there.',
  );
}
