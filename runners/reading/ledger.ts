import type { Adapter, Mode } from '../agents/adapter.ts';
import type { TurnRequest, Warning } from '../contract.ts';
import { AdviceOutbox } from '../hooks/advice-outbox.ts';
import { plainLine } from '../output/plain-text.ts';
import type { AgentEvent } from '../stream/events.ts';
import { type Conversation, readHandle, writeHandle } from '../stream/handle.ts';
import { latestUsage, UNKNOWN_USAGE, usageSince } from '../stream/usage.ts';
import { Habits } from '../watchdog/habits.ts';
import type { ReaderFacts } from './reader.ts';

export interface LedgerOptions {
  request: TurnRequest;
  adapter: Adapter;
  mode: Mode;
  /** Draws a warning in the pane. Null where the screen is the agent's, which is then asked to. */
  draw: ((warning: Warning) => void) | null;
}

/** Keeps the facts of a built-in agent's turn from its events, and raises the warnings that they call for. */
export class Ledger {
  readonly isResuming: boolean;
  readonly #options: LedgerOptions;
  readonly #habits: Habits;
  readonly #outbox: AdviceOutbox;
  #conversation: Omit<Conversation, 'toolFailures'> | null;
  #reported = UNKNOWN_USAGE;
  #servedModel: string | null = null;

  constructor(options: LedgerOptions) {
    const { request, adapter } = options;
    const resumed = readHandle(request.conversation.handle, adapter.name);
    this.isResuming = resumed !== null;
    this.#options = options;
    this.#conversation = resumed;
    this.#habits = new Habits(request.access, resumed?.toolFailures ?? 0);
    this.#outbox = new AdviceOutbox(request.folder);
  }

  note(event: AgentEvent): void {
    const { request, adapter } = this.#options;
    if (event.type === 'usage') this.#reported = event.usage;
    if (event.type === 'model') this.#noteModel(plainLine(event.name, 80));
    if (event.type === 'called') this.#warn(this.#habits.note(event));
    if (event.type === 'conversation' && event.id !== this.#conversation?.id) {
      this.#conversation = { agent: adapter.name, id: event.id, cwd: request.cwd, reported: UNKNOWN_USAGE };
    }
  }

  facts(): ReaderFacts {
    const { adapter, mode, request } = this.#options;
    const conversation = this.#conversation;
    // After a turn that reported nothing, the next one's totals are measured from the last report.
    const earlier = conversation?.reported ?? UNKNOWN_USAGE;
    const reported = latestUsage(earlier, this.#reported);
    return {
      usage: usageSince(earlier, this.#reported, mode.cumulative),
      servedModel: this.#servedModel,
      chosenModel: adapter.chosenModel?.(request.folder),
      conversationHandle:
        conversation && writeHandle({ ...conversation, reported, toolFailures: this.#habits.failures }),
      undeliveredAdvice: this.#outbox.undelivered(),
    };
  }

  #noteModel(model: string): void {
    if (model === this.#servedModel) return;
    this.#servedModel = model;
    this.#options.request.onModel?.(model);
  }

  #warn(warning: Warning | null): void {
    if (!warning) return;
    const { request, draw } = this.#options;
    this.#outbox.post(warning, draw === null);
    draw?.(warning);
    request.onWarning?.(warning);
  }
}
