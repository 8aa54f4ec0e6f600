import { isDeepStrictEqual } from 'node:util';
import type { Board } from '../board.ts';
import type { EventBody } from '../journal/events.ts';
import type { RunLog } from '../journal/run-log.ts';
import type { Ports } from '../ports.ts';
import type { RunState } from '../state/state.ts';

/**
 * One call of a protocol's function. When the operator supersedes steps or stops the run, the pass
 * is aborted, and its steps throw instead of acting.
 */
export class Execution {
  readonly ports: Ports;
  readonly log: RunLog;
  readonly #abort = new AbortController();
  readonly #effects = new Set<Promise<unknown>>();
  readonly #onIdle: () => void;
  #board: Board | null = null;

  constructor(log: RunLog, ports: Ports, onIdle: () => void) {
    this.log = log;
    this.ports = ports;
    this.#onIdle = onIdle;
  }

  get state(): RunState {
    return this.log.state;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** Whether an agent, a check or git is at work. */
  get isBusy(): boolean {
    return this.#effects.size > 0;
  }

  /** The result of a finished step. The journal holds what the step returned, so its type is the step's. */
  finished<Result>(key: string): { result: Result } | undefined {
    return this.state.steps.get(key) as { result: Result } | undefined;
  }

  record(...events: EventBody[]): void {
    this.signal.throwIfAborted();
    this.log.record(...events);
  }

  /** A replay goes through every earlier board without waiting for anything, so only the last one is left. */
  show(board: Board): void {
    // As the journal would give it back.
    this.#board = JSON.parse(JSON.stringify(board));
    setImmediate(() => {
      try {
        this.flushBoard();
      } catch {
        // The pass is over, or the journal cannot be written, which the next step reports.
      }
    });
  }

  flushBoard(): void {
    const board = this.#board;
    if (board && !isDeepStrictEqual(board, this.state.board)) this.record({ type: 'board.shown', board });
  }

  /** Rejects once the pass is aborted, for work that may be waiting on something other than a step. */
  async unlessAborted<Result>(work: Promise<Result>): Promise<Result> {
    return Promise.race([work, this.until(() => false) as Promise<never>]);
  }

  /** Has the protocol's function start again, after events that supersede some of its steps. */
  restart(...events: EventBody[]): never {
    this.record(...events);
    throw this.signal.reason;
  }

  until(isMet: (state: RunState) => boolean): Promise<void> {
    return this.log.until(isMet, this.signal);
  }

  /** Runs work on the world. Neither the next pass nor the host's exit comes before it has ended. */
  async effect<Result>(work: () => Promise<Result>): Promise<Result> {
    this.signal.throwIfAborted();
    const running = work();
    this.#effects.add(running);
    try {
      return await running;
    } finally {
      this.#effects.delete(running);
      if (!this.isBusy) this.#onIdle();
    }
  }

  abort(): void {
    this.#abort.abort();
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#effects);
  }
}
