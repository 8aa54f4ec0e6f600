import type { Plan } from '../plan.ts';
import { apply, fold } from '../state/fold/index.ts';
import type { RunState } from '../state/state.ts';
import { type Event, type EventBody, JOURNAL_VERSION } from './events.ts';
import { type JournalContents, JournalWriter } from './file.ts';

/** A run's journal, open for writing, and the state that it folds to. */
export class RunLog {
  readonly state: RunState;
  readonly #writer: JournalWriter;
  readonly #listeners = new Set<(events: Event[]) => void>();

  static create(path: string, run: string, plan: Plan, first: EventBody[]): void {
    const writer = new JournalWriter(path, 0);
    writer.append(stamp([{ type: 'run.started', plan }, ...first], run, 0));
    writer.close();
  }

  constructor(path: string, { events, wholeBytes }: JournalContents) {
    this.state = fold(events);
    this.#writer = new JournalWriter(path, wholeBytes);
  }

  /** Writes events in one go. Nothing hears of them before they are on disk. */
  record(...bodies: EventBody[]): void {
    if (bodies.length === 0) return;
    const events = stamp(bodies, this.state.id, this.state.seq);
    this.#writer.append(events);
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
    this.#writer.close();
  }
}

function stamp(bodies: EventBody[], run: string, lastSeq: number): Event[] {
  const at = new Date().toISOString();
  return bodies.map((body, index) => ({ v: JOURNAL_VERSION, seq: lastSeq + index + 1, at, run, ...body }));
}
