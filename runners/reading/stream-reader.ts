import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter } from '../agents/adapter.ts';
import { explain, lostConversation } from '../failures/explain.ts';
import { Patience } from '../failures/patience.ts';
import { GATE_IS_LIVE } from '../gate/client.ts';
import { CappedLog } from '../output/capped-log.ts';
import { plainText } from '../output/plain-text.ts';
import type { Exit } from '../pty/spawn.ts';
import type { AgentEvent, Decoder } from '../stream/events.ts';
import { parseJson } from '../stream/json.ts';
import { LineSplitter } from '../stream/lines.ts';
import { COMPACTION_LINE, transcriptLines, warningLine } from '../stream/transcript.ts';
import { Ledger } from './ledger.ts';
import {
  answerOf,
  type Conclusion,
  crashOf,
  failure,
  type Reader,
  type ReaderFacts,
  type ReaderOptions,
} from './reader.ts';
import { keepResultFile } from './result-file.ts';

/** For an agent that prints events: they are drawn as a transcript, and the last holds the result. */
export class StreamReader implements Reader {
  readonly #adapter: Adapter;
  readonly #options: ReaderOptions;
  readonly #decoder: Decoder;
  readonly #rawLog: CappedLog;
  readonly #ledger: Ledger;
  readonly #patience: Patience;
  readonly #lines = new LineSplitter();
  #conclusion: Conclusion | null = null;
  #hasAnswered = false;

  constructor(adapter: Adapter, options: ReaderOptions) {
    this.#adapter = adapter;
    this.#options = options;
    this.#decoder = adapter.createDecoder();
    this.#rawLog = new CappedLog(options.files.stream);
    this.#ledger = new Ledger({
      request: options.request,
      adapter,
      mode: adapter,
      draw: ({ text }) => this.#draw([warningLine(text)]),
    });
    this.#patience = new Patience(adapter.mostRetries);
  }

  receive(output: Buffer): void {
    this.#rawLog.write(output);
    for (const line of this.#lines.push(output)) this.#take(this.#decode(line));
  }

  showCompaction(): void {
    this.#draw([COMPACTION_LINE]);
  }

  close(): void {
    for (const line of this.#lines.flush()) this.#take(this.#decode(line));
    this.#take(this.#decoder.end?.() ?? []);
    this.#rawLog.close();
  }

  standing(): Conclusion | null {
    return this.#conclusion;
  }

  conclude(exit: Exit): Conclusion {
    const { name } = this.#adapter;
    // The agent's own account of a failure says more than its exit code.
    if (this.#conclusion && 'cause' in this.#conclusion) return this.#conclusion;
    return (
      crashOf(name, exit) ?? this.#conclusion ?? failure('no-result', `${name} exited without an answer.`)
    );
  }

  facts(): ReaderFacts {
    return this.#ledger.facts();
  }

  #decode(line: string): AgentEvent[] {
    const json = parseJson(line);
    if (json) return this.#decoder.json(json);
    const text = plainText(line);
    return this.#decoder.text?.(text) ?? [{ type: 'log', text }];
  }

  #take(events: AgentEvent[]): void {
    const { cwd, pane } = this.#options.request;
    for (const event of events) {
      this.#draw(transcriptLines(event, cwd, pane.size.cols));
      this.#ledger.note(event);
      this.#judge(event);
    }
  }

  #draw(lines: string[]): void {
    if (lines.length > 0) this.#options.show(Buffer.from(`${lines.join('\r\n')}\r\n`));
  }

  #judge(event: AgentEvent): void {
    const { files, end, request } = this.#options;
    switch (event.type) {
      case 'conversation':
        this.#endIfUngated();
        break;
      case 'text':
      case 'command':
      case 'tool':
        this.#hasAnswered = true;
        this.#patience.renew();
        break;
      case 'log':
        this.#endIfLost(event.text);
        break;
      case 'retry':
        if (!this.#patience.allows(event)) end(explain(this.#adapter, event, request.env));
        break;
      case 'failed':
        this.#endIfLost(event.message);
        this.#conclusion = explain(this.#adapter, event, request.env);
        if (!this.#patience.outlasts(event)) end(this.#conclusion);
        break;
      case 'called':
        this.#patience.noteWork();
        break;
      case 'succeeded':
        keepResultFile(files.result, event.result);
        this.#conclusion = answerOf(this.#adapter.name, event.result);
        break;
    }
  }

  /** By the time that it names its conversation it has run its first hook, and has not yet asked the model. */
  #endIfUngated(): void {
    const { name, ungatedFix } = this.#adapter;
    const { request, end } = this.#options;
    if (!ungatedFix || !request.gate || existsSync(join(request.folder, GATE_IS_LIVE))) return;
    end(failure('not-started', `${name} did not load the hook of the command gate; ${ungatedFix}.`));
  }

  #endIfLost(words: string): void {
    const { name, unknownConversation } = this.#adapter;
    const isStartingToResume = this.#ledger.isResuming && !this.#hasAnswered;
    if (isStartingToResume && unknownConversation.test(words)) this.#options.end(lostConversation(name));
  }
}
