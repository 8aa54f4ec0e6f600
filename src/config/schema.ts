import * as z from 'zod';
import { parseDuration } from '../base/quantities.ts';
import { MOST_TASKS, type PlannedTask, plannedTaskSchema } from '../engine/plan.ts';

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

/** Protocols may add keys, so planning is what refuses an unknown one. */
export const roleSchema = z.looseObject({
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
  prompt_file: filled.optional(),
});
export type RoleTable = z.infer<z.ZodObject<typeof roleSchema.shape>>;

export const rolesSchema = z.record(name, roleSchema);
export type RoleTables = Record<string, RoleTable>;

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

const roleSpecSchema = z.strictObject({
  can: z.custom(
    (value) => ['read', 'run', 'write'].includes(value as string),
    "must be 'read', 'run' or 'write'.",
  ),
  judges: z.boolean().optional(),
  remembers: z.boolean().optional(),
  count: z.int().min(1).max(32).optional(),
  stage: filled.optional(),
  kind: filled.optional(),
  pooled: z.boolean().optional(),
  inCheckout: z.boolean().optional(),
  players: z.array(z.string()).min(1).optional(),
  cast: z.object(roleSchema.shape).optional(),
});

/** What a protocol's code says of a run. The plan's own schema checks the fields that pass into it unchanged. */
export const declaredSchema = z.object({
  roles: z
    .record(z.string(), roleSpecSchema)
    .refine(
      (roles) =>
        Object.keys(roles).every((role) =>
          /^(?!(default|enbanc|operator)$)[a-z0-9][a-z0-9_-]{0,39}$/.test(role),
        ),
      'a role’s name has up to 40 lower-case letters, digits, "-" and "_", and is not "default", "enbanc" or "operator".',
    )
    .optional(),
  calls: z.array(filled).optional(),
  commits: filled.optional(),
  files: z.array(filled).optional(),
  sharedFiles: z.array(filled).optional(),
  maxRounds: z.int().min(1).nullish(),
  tasks: z.array(plannedTaskSchema).superRefine(checkTasks).optional(),
  parallel: z.int().min(1).optional(),
  warnings: z.array(z.string()).optional(),
});

/** A task that waited for an unknown one, or in a circle, would never begin. */
function checkTasks(tasks: PlannedTask[], context: z.RefinementCtx): void {
  const fault = faultOfTasks(tasks);
  if (fault) context.addIssue(fault);
}

function faultOfTasks(tasks: PlannedTask[]): string | null {
  const waitsFor = new Map(tasks.map(({ id, needs = [], after = [] }) => [id, [...needs, ...after]]));
  if (tasks.length > MOST_TASKS)
    return `a run takes up to ${MOST_TASKS} tasks. Split them into several lists.`;
  if (waitsFor.size < tasks.length) return 'two tasks have the same id.';
  const canBegin = new Set<string>();
  for (let before = -1; canBegin.size > before; ) {
    before = canBegin.size;
    for (const [id, others] of waitsFor) if (others.every((other) => canBegin.has(other))) canBegin.add(id);
  }
  const stuck = tasks.find(({ id }) => !canBegin.has(id));
  return stuck ? `task ${stuck.id} waits for an unknown task, or for tasks that wait for each other.` : null;
}
