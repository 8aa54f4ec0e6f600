import { setImmediate as nextTick } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Board, boardSchema } from '../board.ts';
import type { EventBody } from '../journal/events.ts';
import type { RunLog } from '../journal/run-log.ts';
import type { Ports } from '../ports.ts';
import { DivergenceError, ProtocolError } from '../protocol-error.ts';
import { pipelineOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { StepKeys } from './step-keys.ts';

/**
 * One call of a protocol's function. When the operator supersedes steps or stops the run, it
 * is aborted, and its steps throw instead of acting.
 */
export class Execution {
  readonly ports: Ports;
  readonly log: RunLog;
  readonly keys = new StepKeys();
  readonly #abort = new AbortController();
  readonly #effects = new Set<Promise<unknown>>();
  readonly #onIdle: () => void;
  readonly #documents = new Map<string, string | null>();
  #board: Board | null = null;
  #pipeline: { iteration: number; stages: string[] } | null = null;
  #isPlaying = false;
  #fail: (error: unknown) => void = () => {};
  #caughtUp: Promise<void> | null = null;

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
    const { data, error } = boardSchema.safeParse(board);
    if (!data)
      throw new ProtocolError(
        `The board's "${error.issues[0]?.path.join('.')}" is missing or of the wrong type.`,
      );
    // As the journal would give it back.
    this.#board = JSON.parse(JSON.stringify(data));
    this.#flushSoon();
  }

  /** As with the board, only the last text of each title is left. */
  showDocument(title: string, markdown: string | null): void {
    if (typeof title !== 'string' || !title.trim() || (typeof markdown !== 'string' && markdown !== null))
      throw new ProtocolError('showDocument() takes a title, and then Markdown or null.');
    this.#documents.set(title, markdown);
    this.#flushSoon();
  }

  showPipeline(iteration: number, stages: string[]): void {
    if (!Array.isArray(stages) || stages.some((stage) => typeof stage !== 'string'))
      throw new ProtocolError('showPipeline() takes a list of the names of stages.');
    this.#pipeline = { iteration, stages: [...stages] };
    this.#flushSoon();
  }

  /** Journals the board, the pipeline and the documents, where they differ from the state's. */
  flushShown(): void {
    const board = this.#board;
    if (board && !isDeepStrictEqual(board, this.state.board)) this.record({ type: 'board.shown', board });
    const pipeline = this.#pipeline;
    if (pipeline && !isDeepStrictEqual(pipeline.stages, pipelineOf(this.state, pipeline.iteration)))
      this.record({ type: 'pipeline.shown', ...pipeline });
    for (const [title, markdown] of this.#documents) {
      if (markdown !== (this.state.documents.get(title) ?? null))
        this.record({ type: 'document.shown', title, markdown });
    }
  }

  /** The same in a timer, where an error would end the process. */
  tryFlushShown(): void {
    try {
      this.flushShown();
    } catch {
      // The execution is over, or the journal cannot be written, which the next step reports.
    }
  }

  #flushSoon(): void {
    setImmediate(() => this.tryFlushShown());
  }

  /** Calls the protocol. It rejects once the execution is aborted, whatever the protocol is waiting for. */
  whilePlaying<Result>(play: () => Promise<Result>): Promise<Result> {
    this.#isPlaying = true;
    const failed = new Promise<never>((_, reject) => {
      this.#fail = reject;
    });
    return Promise.race([failed, (async () => play())(), this.until(() => false) as Promise<never>]);
  }

  /** Ends the protocol with an error that it would never have seen. */
  fail(error: unknown): void {
    this.#fail(error);
  }

  /**
   * Comes before anything new is done. Finished steps return without waiting for anything, so one tick lets every
   * branch replay all of its own. A step that is left over by then shows that the protocol has taken another path.
   */
  async catchUp(): Promise<void> {
    if (!this.#isPlaying) return;
    this.#caughtUp ??= this.#track(async () => {
      await nextTick();
      const missed = this.keys.missed(this.state).find((key) => !this.state.steps.get(key)?.mayLapse);
      if (missed !== undefined) throw new DivergenceError(missed);
    });
    await this.#caughtUp;
  }

  /** Has the protocol's function start again, after events that supersede some of its steps. */
  restart(...events: EventBody[]): never {
    this.record(...events);
    throw this.signal.reason;
  }

  until(isMet: (state: RunState) => boolean): Promise<void> {
    return this.log.until(isMet, this.signal);
  }

  nextEvent(): Promise<void> {
    const { seq } = this.state;
    return this.until((state) => state.seq > seq);
  }

  /** Runs work on the world. Neither the next execution nor the host's exit comes before it has ended. */
  async effect<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.catchUp();
    return this.#track(work);
  }

  async #track<Result>(work: () => Promise<Result>): Promise<Result> {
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
