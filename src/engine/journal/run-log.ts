import type { Plan } from '../plan.ts';
import { ProtocolError } from '../protocol-error.ts';
import { apply, fold } from '../state/fold/index.ts';
import type { RunState } from '../state/state.ts';
import { type Event, type EventBody, eventBodySchema, JOURNAL_VERSION } from './events.ts';
import { type JournalContents, JournalWriter } from './file.ts';

/** A run's journal, open for writing, and the state that it folds to. */
export class RunLog {
  readonly state: RunState;
  readonly #writer: JournalWriter | null;
  readonly #listeners = new Set<(events: Event[]) => void>();

  static create(path: string, run: string, plan: Plan, first: EventBody[]): void {
    const writer = new JournalWriter(path, 0);
    writer.append(stamp([{ type: 'run.started', plan }, ...first], run, 0));
    writer.close();
  }

  /** With no path, new events are only folded. */
  constructor(path: string | null, { events, wholeBytes }: JournalContents) {
    this.state = fold(events);
    this.#writer = path === null ? null : new JournalWriter(path, wholeBytes);
  }

  /** Writes events in one go. Nothing hears of them before they are on disk. */
  record(...bodies: EventBody[]): void {
    if (bodies.length === 0) return;
    for (const body of bodies) requireReadable(body);
    const events = stamp(bodies, this.state.id, this.state.seq);
    this.#writer?.append(events);
    for (const event of events) apply(this.state, event);
    for (const listener of [...this.#listeners]) listener(events);
  }

  subscribe(listener: (events: Event[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once `isMet` holds, which is tested now and after every event. */
  until(isMet: (state: RunState) => boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (!signal?.aborted && !isMet(this.state)) return;
        unsubscribe();
        signal?.removeEventListener('abort', check);
        if (signal?.aborted) reject(signal.reason);
        else resolve();
      };
      const unsubscribe = this.subscribe(check);
      signal?.addEventListener('abort', check);
      check();
    });
  }

  close(): void {
    this.#writer?.close();
  }
}

function stamp(bodies: EventBody[], run: string, lastSeq: number): Event[] {
  const at = new Date().toISOString();
  return bodies.map((body, index) => ({ v: JOURNAL_VERSION, seq: lastSeq + index + 1, at, run, ...body }));
}

/** Much of an event comes from a protocol. One line that could not be read back would cost the whole run. */
function requireReadable(body: EventBody): void {
  const [issue] = eventBodySchema.safeParse(body, { jitless: true }).error?.issues ?? [];
  if (issue)
    throw new ProtocolError(`The "${issue.path.join('.')}" of ${body.type} is wrong (${issue.message}).`);
}
