import type { z } from 'zod';
import { diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent, Decoder, Usage } from '../../stream/events.ts';
import { callEnded, callStarted } from '../../stream/tool-calls.ts';
import { addUsage, UNKNOWN_USAGE } from '../../stream/usage.ts';
import { type errorSchema, lineSchema, type stepSchema, type toolSchema } from './lines.ts';

/** Its own back-off stays below this for the retries that it is left to make. A longer wait is the provider's. */
const LONGEST_BACK_OFF_MS = 25_000;

const STATUS_OF_ERROR: Record<string, number> = { ProviderAuthError: 401, ContextOverflowError: 413 };

/** Reads `opencode run --format json`, which has no event for the end of a turn. */
export class OpenCodeStream implements Decoder {
  #session: string | null = null;
  #usage = UNKNOWN_USAGE;
  #stepText: string[] = [];
  /** The text of the last step, if the model stopped there. Compaction may still go on from it. */
  #answer: string | null = null;
  #isIdle = false;
  #loggedError: string | null = null;

  json(json: object): AgentEvent[] {
    const { data: line } = lineSchema.safeParse(json);
    switch (line?.type) {
      case 'step_start':
        this.#stepText = [];
        this.#answer = null;
        return this.#noteSession(line.sessionID);
      case 'text':
        this.#stepText.push(line.part.text);
        return [{ type: 'text', text: line.part.text }];
      case 'tool_use':
        return toolEvents(line.part);
      case 'step_finish':
        if (line.part.reason === 'stop') this.#answer = this.#stepText.join('\n');
        this.#usage = addUsage(this.#usage, usageOf(line.part));
        return [{ type: 'usage', usage: this.#usage }, ...this.#endIfIdle()];
      case 'error':
        this.#answer = null;
        return [this.#failure(line.error)];
      case 'session.status': {
        const { sessionID, status } = line.properties;
        const begun = this.#noteSession(sessionID);
        if (status.type === 'retry') return [...begun, retryEvent(status)];
        // Sub-agents have sessions of their own.
        if (sessionID === this.#session) this.#isIdle = status.type === 'idle';
        return [...begun, ...this.#endIfIdle()];
      }
      default:
        return [];
    }
  }

  text(line: string): AgentEvent[] {
    if (!line.startsWith('timestamp=')) return [{ type: 'log', text: line }];
    this.#loggedError = line.match(/ error="((?:[^"\\]|\\.)*)"/)?.[1] ?? this.#loggedError;
    return [];
  }

  end(): AgentEvent[] {
    const result = this.#answer;
    this.#answer = null;
    return result === null ? [] : [{ type: 'succeeded', result }];
  }

  #endIfIdle(): AgentEvent[] {
    return this.#isIdle ? this.end() : [];
  }

  #noteSession(id: string): AgentEvent[] {
    if (this.#session !== null) return [];
    this.#session = id;
    return [{ type: 'conversation', id }];
  }

  #failure({ name, data }: z.infer<typeof errorSchema>): AgentEvent {
    const message = (name === 'UnknownError' ? this.#loggedError : null) ?? data.message ?? name;
    return { type: 'failed', ...diagnose(message, STATUS_OF_ERROR[name] ?? data.statusCode) };
  }
}

function retryEvent({ message, next }: { message: string; next: number }): AgentEvent {
  const waitMs = next - Date.now();
  if (waitMs <= LONGEST_BACK_OFF_MS) return { type: 'retry', ...diagnose(message) };
  return { type: 'retry', ...diagnose(message, null, waitMs), retryAfterMs: waitMs };
}

/** A tool is reported only once it is over. */
function toolEvents({ tool, state }: z.infer<typeof toolSchema>): AgentEvent[] {
  const call = { name: tool, input: state.input };
  const { exit } = state.metadata;
  if (state.status === 'error') return [callStarted(call), ...callEnded(call, state.error, true)];
  const text = exit === 0 ? state.output : `Exit code ${exit}\n${state.output}`;
  return [callStarted(call), ...callEnded(call, text, exit !== 0)];
}

function usageOf({ tokens, cost }: z.infer<typeof stepSchema>): Usage {
  return {
    inputTokens: tokens && tokens.input + tokens.cache.read + tokens.cache.write,
    cachedTokens: tokens?.cache.read,
    outputTokens: tokens && tokens.output + tokens.reasoning,
    // It gives 0 for a model whose price it does not know.
    costUsd: cost || null,
  };
}
