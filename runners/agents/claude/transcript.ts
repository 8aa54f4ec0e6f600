import * as z from 'zod';
import type { AgentEvent, Decoder, Usage } from '../../stream/events.ts';
import { addUsage, UNKNOWN_USAGE } from '../../stream/usage.ts';
import { diagnoseError, Messages, messageSchema } from './messages.ts';

const stopFailureSchema = z.object({
  hook_event_name: z.literal('StopFailure'),
  error: z.string().catch('unknown'),
  last_assistant_message: z.string().catch(''),
});

/** Reads the transcript of Claude Code's TUI, and the hook that tells of a failure. Neither has a cost. */
export class ClaudeTranscript implements Decoder {
  readonly #messages = new Messages();
  /** Each block of a message has a line, and each of those repeats the message's tokens. */
  readonly #tokensByMessage = new Map<string, Usage>();

  json(json: object): AgentEvent[] {
    const { data: stop } = stopFailureSchema.safeParse(json);
    if (stop) {
      return [
        { type: 'failed', ...diagnoseError(stop.error, null, stop.last_assistant_message || stop.error) },
      ];
    }

    const { data: line } = messageSchema.safeParse(json);
    if (!line) return [];
    const events = this.#messages.events(line);
    const { id, usage } = line.message;
    if (!id || !usage) return events;
    this.#tokensByMessage.set(id, usage);
    return [
      ...events,
      { type: 'usage', usage: [...this.#tokensByMessage.values()].reduce(addUsage, UNKNOWN_USAGE) },
    ];
  }
}
