import * as z from 'zod';
import { parseDuration } from '../base/quantities.ts';

const filled = z.string().trim().min(1, 'is empty. Fill it in, or remove it.');

const duration = z.unknown().transform((value, context) => {
  const ms = typeof value === 'string' ? parseDuration(value) : null;
  if (ms !== null) return ms;
  context.addIssue(
    `found ${JSON.stringify(value)}. Write a duration with its unit, such as "90s", "15m" or "8h".`,
  );
  return z.NEVER;
});

/** The name of a role or an agent, which is the same in any letter case. */
const name = z.string().trim().toLowerCase();

const roleSchema = z.strictObject({
  agent: z
    .union(
      [filled, z.array(filled).min(1, 'is empty. Name an agent.')],
      'must be an agent’s name, or a list of them.',
    )
    .optional(),
  model: filled.optional(),
  fallback: z.array(filled).optional(),
  skills: z.array(filled).optional(),
  mode: z.enum(['stream', 'interactive']).optional(),
  judge_type: filled.toLowerCase().optional(),
  prompt_file: filled.optional(),
});
export type RoleTable = z.infer<typeof roleSchema>;

export const rolesSchema = z.record(name, roleSchema);
export type RoleTables = z.infer<typeof rolesSchema>;

const program = z.array(z.string()).min(1, 'is empty. Name a program.');

const agentSchema = z
  .strictObject({ command: program.optional(), acp: program.optional() })
  .refine(({ command, acp }) => !command !== !acp, 'needs either "command" or "acp". Give one of the two.');

/** How the operator likes things, as opposed to what a run is to do. */
export const preferencesSchema = z.strictObject({
  ui: z
    .strictObject({
      theme: filled.optional(),
      glyphs: z.enum(['auto', 'unicode', 'ascii']).optional(),
      mouse: z.boolean().optional(),
    })
    .optional(),
  keys: z
    .record(
      name,
      z.union(
        [z.string().min(1), z.array(z.string().min(1)).min(1, 'is empty. Every action needs a key.')],
        'must be a key, or a list of keys.',
      ),
    )
    .optional(),
  notify: z
    .strictObject({
      bell: z.boolean().optional(),
      desktop: z.boolean().optional(),
      webhook: z
        .url({ protocol: /^https?$/, error: 'is no web address. Write one that starts with https://.' })
        .optional(),
    })
    .optional(),
});

/** What one config file may hold, beside a table for each protocol. */
export const settingsSchema = z.strictObject({
  ...preferencesSchema.shape,
  protocol: filled.optional(),
  checks: z.array(filled).optional(),
  command_policy: z.enum(['guard', 'ask']).optional(),
  allow_empty_change: z.boolean().optional(),
  agents: z.record(name, agentSchema).optional(),
  roles: rolesSchema.optional(),
  skills: z.strictObject({ mode: z.enum(['auto', 'native', 'injection']).optional() }).optional(),
  workspace: z.strictObject({ copy: z.array(filled).optional(), setup: filled.optional() }).optional(),
  sandbox: z.strictObject({ writable: z.array(filled).optional() }).optional(),
  tampering: z
    .strictObject({ protect: z.array(filled).optional(), exempt: z.array(filled).optional() })
    .optional(),
  limits: z
    .strictObject({
      check: duration.optional(),
      turn: duration.optional(),
      quiet: duration.optional(),
      stall: duration.optional(),
      total: duration.optional(),
      budget_usd: z.number().positive('must be above 0.').optional(),
    })
    .optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

/** The protocol checks the rest of its table itself. */
export const protocolTableSchema = z.looseObject({ roles: rolesSchema.optional() });
export type ProtocolTable = z.infer<typeof protocolTableSchema>;
