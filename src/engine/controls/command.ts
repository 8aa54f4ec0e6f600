import * as z from 'zod';
import { UsageError } from '../../base/errors.ts';
import { suggestion } from '../../base/suggestion.ts';
import type { EventBody } from '../journal/events.ts';
import { capsSchema, sourcesSchema } from '../plan.ts';
import type { RunState } from '../state/state.ts';
import { breakModeSchema, type Player, type Seat } from '../vocabulary.ts';

function command<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  return z.object({ name: z.literal(name), ...shape });
}

/** What the operator can ask for, by key or from another terminal. `agent` is `AGENT[:MODEL]`. */
export const commandSchema = z.discriminatedUnion('name', [
  command('pause', {}),
  command('continue', {}),
  command('freeze', {}),
  command('thaw', {}),
  command('step', {}),
  command('stop', {}),
  command('break', { mode: breakModeSchema }),
  command('hold-next-gate', {}),
  command('override', { passed: z.boolean(), reason: z.string(), iteration: z.number().optional() }),
  command('decide', {}),
  command('second-opinion', { role: z.string().optional(), agent: z.string().optional() }),
  command('reassign', { role: z.string(), agent: z.string() }),
  command('note', { role: z.string().optional(), text: z.string(), task: z.string().optional() }),
  command('message', { role: z.string(), text: z.string() }),
  /** `file` is from the repository's root. In a queue, `task` says whose work is meant. */
  command('comment', {
    file: z.string(),
    line: z.number().int().positive(),
    text: z.string(),
    task: z.string().optional(),
  }),
  command('retry', { role: z.string() }),
  command('waive', { id: z.string(), reason: z.string(), isFalse: z.boolean().optional() }),
  /** By its label. */
  command('pick', { candidate: z.string() }),
  command('rewind', { iteration: z.number(), force: z.boolean().optional() }),
  command('answer', { question: z.string().optional(), choice: z.string(), text: z.string().optional() }),
  /** The one command that a role may give too. It moves nothing: the memo `remark` keeps the latest. */
  command('remark', { from: z.string(), text: z.string() }),
  command('act', { action: z.string() }),
  command('amend', {
    text: z.string(),
    caps: capsSchema.partial(),
    agents: z.record(z.string(), z.string()),
  }),
  /** With no message, one is proposed. */
  command('commit', { message: z.string().optional() }),
  command('pull-request', { isDraft: z.boolean() }),
  command('resume', {
    caps: capsSchema.partial(),
    agents: z.record(z.string(), z.string()),
    sources: sourcesSchema.optional(),
  }),
]);
export type Command = z.infer<typeof commandSchema>;
export type CommandOf<Name extends Command['name']> = Extract<Command, { name: Name }>;

/** What a command comes to: events for the journal, and a sentence for the operator. */
export interface CommandResult {
  events: EventBody[];
  message: string;
}

/** What a control may consult. */
export interface CommandContext {
  state: RunState;
  /** Reads `AGENT[:MODEL]`. Throws `UsageError` unless that agent can be started. */
  resolveAgent(text: string): Player;
  /** The protocol's ruling on one of its own actions. */
  act(action: string): CommandResult;
}

export function namedSeat(state: RunState, role: string): Seat {
  const seat = state.seats.find((candidate) => candidate.role.toLowerCase() === role.trim().toLowerCase());
  if (seat) return seat;
  const roles = state.seats.map((candidate) => candidate.role);
  throw new UsageError(`This run has no role "${role}". ${suggestion(role, roles)}`);
}

export function requiredText(text: string | null | undefined, what: string): string {
  if (text?.trim()) return text.trim();
  throw new UsageError(`${what} is empty. Give it some text.`);
}

export function agentLabel({ agent, model }: Player): string {
  return model ? `${agent} ${model}` : agent;
}
