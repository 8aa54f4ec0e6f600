import type { Adapter } from '../agents/adapter.ts';
import { CappedLog } from '../output/capped-log.ts';
import { plainLine } from '../output/plain-text.ts';
import type { Exit } from '../pty/spawn.ts';
import type { AgentEvent, Decoder, Trouble, Usage } from '../stream/events.ts';
import { type Conversation, readHandle, UNKNOWN_USAGE, usageSince, writeHandle } from '../stream/handle.ts';
import { parseJson } from '../stream/json.ts';
import { LineSplitter } from '../stream/lines.ts';
import { transcriptLines } from '../stream/transcript.ts';
import {
  type Conclusion,
  crashOf,
  failure,
  type Reader,
  type ReaderFacts,
  type ReaderOptions,
} from './reader.ts';
import { keepResultFile } from './result-file.ts';

export interface StreamReaderOptions extends ReaderOptions {
  adapter: Adapter;
  /** The agent has met a failure that none of its retries will mend. */
  giveUp(conclusion: Conclusion): void;
}

/** For an agent that prints events: they are drawn as a transcript, and the last holds the result. */
export class StreamReader implements Reader {
  readonly #options: StreamReaderOptions;
  readonly #decode: Decoder;
  readonly #rawLog: CappedLog;
  readonly #lines = new LineSplitter();
  #conversation: Conversation | null;
  #reported: Usage | null = null;
  #servedModel: string | null = null;
  #conclusion: Conclusion | null = null;
  #wasJustRefused = false;

  constructor(options: StreamReaderOptions) {
    this.#options = options;
    this.#decode = options.adapter.createDecoder();
    this.#rawLog = new CappedLog(options.files.stream);
    this.#conversation = readHandle(options.request.conversation.handle, options.adapter.name);
  }

  receive(output: Buffer): void {
    this.#rawLog.write(output);
    for (const line of this.#lines.push(output)) this.#read(line);
  }

  close(): void {
    for (const line of this.#lines.flush()) this.#read(line);
    this.#rawLog.close();
  }

  standing(): Conclusion | null {
    return this.#conclusion;
  }

  conclude(exit: Exit): Conclusion {
    const { name } = this.#options.adapter;
    // The agent's own account of a failure says more than its exit code.
    if (this.#conclusion && 'cause' in this.#conclusion) return this.#conclusion;
    return (
      crashOf(name, exit) ?? this.#conclusion ?? failure('no-result', `${name} exited without an answer.`)
    );
  }

  facts(): ReaderFacts {
    const conversation = this.#conversation;
    // After a turn that reported nothing, the next one's totals are measured from the last report.
    const earlier = conversation?.reported ?? UNKNOWN_USAGE;
    return {
      usage: usageSince(earlier, this.#reported ?? UNKNOWN_USAGE, this.#options.adapter.cumulative),
      servedModel: this.#servedModel,
      conversationHandle:
        conversation && writeHandle({ ...conversation, reported: this.#reported ?? earlier }),
    };
  }

  #read(line: string): void {
    const json = parseJson(line);
    const events: AgentEvent[] = json ? this.#decode(json) : [{ type: 'log', text: line }];
    for (const event of events) {
      const lines = transcriptLines(event, this.#options.request.cwd);
      if (lines.length > 0) this.#options.show(Buffer.from(`${lines.join('\r\n')}\r\n`));
      this.#note(event);
    }
  }

  #note(event: AgentEvent): void {
    const { adapter, files, giveUp } = this.#options;
    switch (event.type) {
      case 'conversation':
        if (event.id === this.#conversation?.id) break;
        this.#conversation = { agent: adapter.name, id: event.id, reported: UNKNOWN_USAGE };
        break;
      case 'model':
        this.#servedModel = plainLine(event.name, 80);
        break;
      case 'usage':
        this.#reported = event.usage;
        break;
      case 'text':
      case 'command':
      case 'tool':
        this.#wasJustRefused = false;
        break;
      case 'retry': {
        // The first refusal may be an expired token, which the agent renews by itself.
        const isRefused = event.trouble === 'login';
        if (event.trouble === 'quota' || (isRefused && this.#wasJustRefused)) giveUp(explain(adapter, event));
        this.#wasJustRefused = isRefused;
        break;
      }
      case 'failed':
        this.#conclusion = explain(adapter, event);
        if (event.trouble === 'login' || event.trouble === 'quota') giveUp(this.#conclusion);
        break;
      case 'succeeded':
        keepResultFile(files.result, event.result);
        this.#conclusion = event.result.trim()
          ? { result: event.result }
          : failure('no-result', `${adapter.name} finished with an empty answer.`);
        break;
    }
  }
}

function explain({ name, login }: Adapter, event: { trouble: Trouble; message: string }): Conclusion {
  const words = plainLine(event.message, 300).replace(/\.$/, '');
  const messages: Record<Trouble, string> = {
    login: `${name} is not logged in; ${login}.`,
    quota: `${name} is out of quota (${words}); wait for more, or give the role to another agent.`,
    'rate-limit': `${name} is rate-limited (${words}).`,
    crash: `${name} failed: ${words}.`,
  };
  return failure(event.trouble, messages[event.trouble]);
}
