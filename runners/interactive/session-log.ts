import { join } from 'node:path';
import * as z from 'zod';
import type { TurnRequest } from '../contract.ts';
import { HOOK_LOG } from '../hooks/script.ts';
import { pathOutside } from '../sandbox/mounts.ts';
import type { AgentEvent, Decoder } from '../stream/events.ts';
import { FileTail } from './file-tail.ts';

const hookSchema = z.discriminatedUnion('hook_event_name', [
  z.object({
    hook_event_name: z.literal('SessionStart'),
    session_id: z.string(),
    transcript_path: z.string().nullable().catch(null),
  }),
  z.object({ hook_event_name: z.literal('UserPromptSubmit'), prompt: z.string() }),
  z.object({ hook_event_name: z.literal('Stop'), last_assistant_message: z.string().catch('') }),
]);

const stampSchema = z.object({ timestamp: z.string() });

export type SessionEvent = AgentEvent | { type: 'prompted'; prompt: string };

/** What an agent's TUI has done in this turn, from our hooks and from the transcript that they name. */
export class SessionLog {
  readonly #decoder: Decoder;
  readonly #sandbox: TurnRequest['sandbox'];
  readonly #hooks: FileTail;
  readonly #startedAt = Date.now();
  #transcript: FileTail | null = null;

  constructor({ folder, sandbox }: Pick<TurnRequest, 'folder' | 'sandbox'>, decoder: Decoder) {
    this.#sandbox = sandbox;
    this.#decoder = decoder;
    this.#hooks = new FileTail(join(folder, HOOK_LOG));
  }

  /** What is new since the last call. */
  read(): SessionEvent[] {
    const fromHooks = this.#hooks.read().flatMap((line) => this.#hookEvents(line));
    const ownLines = this.#transcript?.read().filter((line) => this.#isOfThisTurn(line)) ?? [];
    return [...fromHooks, ...ownLines.flatMap((line) => this.#decoder.json(line))];
  }

  #hookEvents(line: object): SessionEvent[] {
    const { data: hook } = hookSchema.safeParse(line);
    switch (hook?.hook_event_name) {
      case 'SessionStart': {
        // It comes again after each compaction, with the same transcript.
        const path = hook.transcript_path && pathOutside(hook.transcript_path, this.#sandbox);
        if (path && path !== this.#transcript?.path) this.#transcript = new FileTail(path);
        return [{ type: 'conversation', id: hook.session_id }];
      }
      case 'UserPromptSubmit':
        return [{ type: 'prompted', prompt: hook.prompt }];
      case 'Stop':
        return [{ type: 'succeeded', result: hook.last_assistant_message }];
      default:
        return this.#decoder.json(line);
    }
  }

  /** The transcript of a resumed conversation starts with its earlier turns. */
  #isOfThisTurn(line: object): boolean {
    return Date.parse(stampSchema.safeParse(line).data?.timestamp ?? '') >= this.#startedAt;
  }
}
