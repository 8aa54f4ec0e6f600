import type { Adapter, Mode } from '../agents/adapter.ts';
import type { Heartbeat } from '../contract.ts';
import { explain, lostConversation } from '../failures/explain.ts';
import { plainLines } from '../output/plain-text.ts';
import type { Exit } from '../pty/spawn.ts';
import { Ledger } from '../reading/ledger.ts';
import {
  answerOf,
  type Conclusion,
  crashOf,
  failure,
  type Reader,
  type ReaderFacts,
  type ReaderOptions,
} from '../reading/reader.ts';
import { keepResultFile } from '../reading/result-file.ts';
import { ProgramStatus } from './program-status.ts';
import { type SessionEvent, SessionLog } from './session-log.ts';
import { Typing } from './typing.ts';

/** An agent that has not taken its brief by now is showing a dialog that it does not announce. */
const START_MS = 15_000;
/** The brief is known again by this much of its start. */
const RECOGNISED_LENGTH = 200;
const LAST_LINES = 10;

/**
 * For an agent in its own TUI. The brief went in at launch, and no key is ever sent for it. What
 * comes of the turn is told by hooks and status sequences, never by the screen.
 */
export class TuiReader implements Reader {
  readonly #adapter: Adapter;
  readonly #options: ReaderOptions;
  readonly #ledger: Ledger;
  readonly #session: SessionLog;
  readonly #status: ProgramStatus;
  readonly #typing = new Typing();
  #hasStarted = false;
  #hasBrief = false;
  /** The answer to the last prompt. */
  #answer: string | null = null;

  constructor(adapter: Adapter, tui: Mode, options: ReaderOptions) {
    const { request } = options;
    this.#adapter = adapter;
    this.#options = options;
    this.#ledger = new Ledger({ request, adapter, mode: tui, draw: null });
    this.#session = new SessionLog(request, tui.createDecoder());
    this.#status = new ProgramStatus(request.pane);
  }

  receive(output: Buffer): void {
    this.#options.show(output);
  }

  noteKeys(keys: string): void {
    this.#typing.noteKeys(keys);
  }

  tick({ elapsedMs }: Heartbeat): void {
    const { end, waitForOperator } = this.#options;
    this.#catchUp();
    // A version that sends no status sequences is taken at the word of its hook.
    const isFinished = this.#status.state === null ? this.#answer !== null : this.#status.isDone;
    waitForOperator(isFinished ? null : this.#need(elapsedMs));
    if (!isFinished) this.#typing.noteAgentAtWork();
    else if (this.#typing.isOver) end(this.#ending());
  }

  close(): void {
    this.#status.stop();
    this.#catchUp();
  }

  /** A TUI never exits by itself, so it does not linger: `tick` ends it. */
  standing(): null {
    return null;
  }

  conclude(exit: Exit): Conclusion {
    const { name, unknownConversation } = this.#adapter;
    const couldNotResume = this.#ledger.isResuming && !this.#hasStarted;
    // Before any hook has run, its last words are all that there is.
    if (couldNotResume && this.lastLines().some((line) => unknownConversation.test(line))) {
      return lostConversation(name);
    }
    if (this.#answer !== null) return this.#ending();
    return crashOf(name, exit) ?? failure('no-result', `${name} exited without an answer.`);
  }

  facts(): ReaderFacts {
    return this.#ledger.facts();
  }

  lastLines(): string[] {
    return plainLines(this.#options.request.pane.text()).slice(-LAST_LINES);
  }

  #catchUp(): void {
    for (const event of this.#session.read()) this.#note(event);
  }

  #note(event: SessionEvent): void {
    if (event.type === 'prompted') {
      this.#hasBrief ||= this.#isBrief(event.prompt);
      this.#answer = null;
      return;
    }
    this.#ledger.note(event);
    if (event.type === 'conversation') this.#hasStarted = true;
    if (event.type === 'succeeded') this.#answer = event.result;
    if (event.type === 'failed') this.#options.end(explain(this.#adapter, event, this.#options.request.env));
  }

  /** A prompt is the brief, or names its file. Agents tidy the white space. */
  #isBrief(prompt: string): boolean {
    const { request, files } = this.#options;
    const squeeze = (text: string): string => text.replace(/[\s\p{C}]/gu, '');
    return (
      prompt.includes(files.brief) ||
      squeeze(prompt).includes(squeeze(request.brief.slice(0, RECOGNISED_LENGTH)))
    );
  }

  /** What a person must do before an unfinished turn can go on. */
  #need(elapsedMs: number): string | null {
    const { state, dialog } = this.#status;
    if (dialog !== null) return `waits for your answer to a dialog${dialog && ` (${dialog})`}`;
    if (state === 'working') return null;
    if (this.#hasBrief) return state === 'idle' ? 'was interrupted, and waits for your message' : null;
    if (elapsedMs < Math.min(START_MS, this.#options.request.limits.quietMs)) return null;
    return 'has not taken its brief, and may be waiting at a login or trust dialog';
  }

  #ending(): Conclusion {
    const { name } = this.#adapter;
    if (this.#answer === null) {
      return failure('no-result', `${name} stopped, and its hooks told of no answer.`);
    }
    if (!this.#hasBrief) return failure('no-result', `${name} answered, but its brief was never delivered.`);
    keepResultFile(this.#options.files.result, this.#answer);
    return answerOf(name, this.#answer);
  }
}
