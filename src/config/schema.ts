import { z } from 'zod';
import { parseDuration } from '../engine/quantities.ts';

const filled = z.string().trim().min(1, 'is empty. Fill it in, or remove it.');

const duration = z.unknown().transform((value, context) => {
  const ms = typeof value === 'string' ? parseDuration(value) : null;
  if (ms !== null) return ms;
  context.addIssue(
    `found ${JSON.stringify(value)}. Write a duration with its unit, such as "90s", "15m" or "8h".`,
  );
  return z.NEVER;
});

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
  judge_type: filled.optional(),
});
export type RoleTable = z.infer<typeof roleSchema>;

export const rolesSchema = z.record(z.string(), roleSchema);
export type RoleTables = z.infer<typeof rolesSchema>;

/** What one config file may hold, beside a table for each protocol. */
export const settingsSchema = z.strictObject({
  protocol: filled.optional(),
  checks: z.array(filled).optional(),
  command_policy: z.enum(['guard', 'ask']).optional(),
  allow_empty_change: z.boolean().optional(),
  agents: z
    .record(z.string(), z.strictObject({ command: z.array(z.string()).min(1, 'is empty. Name a program.') }))
    .optional(),
  roles: rolesSchema.optional(),
  workspace: z.strictObject({ copy: z.array(filled).optional(), setup: filled.optional() }).optional(),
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
