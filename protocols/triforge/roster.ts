import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type RoleSpec, UsageError, userInput, z } from 'enbanc';
import { nameOf } from './rules/pairing.ts';

const ROSTER = 'ops/roster.toml';

const CORE = ['claude', 'codex', 'antigravity'];
/** Enbanc cannot run `cursor`, so like any optional member that is not there it is skipped. */
const MEMBERS = [...CORE, 'gemini', 'opencode', 'kimi', 'cursor'];

const CHAINS = {
  lead: ['claude'],
  builder: ['claude', 'codex', 'antigravity'],
  reviewer: ['codex', 'antigravity', 'claude'],
  tester: ['codex', 'claude'],
  analyst: ['antigravity', 'claude'],
  documenter: ['antigravity', 'claude'],
};

const text = z.string().trim().optional();
const memberName = z.string().trim().toLowerCase().pipe(z.enum(MEMBERS));
const leadSchema = z.strictObject({ cli: memberName.optional(), model: text, effort: text });
const roleSchema = leadSchema.extend({ fallbacks: z.array(memberName).optional() });
const memberSchema = z.strictObject({
  enabled: z.boolean().optional(),
  model: text,
  enrolled: z.unknown().optional(),
});

function tables<Schema extends z.ZodType>(names: string[], schema: Schema) {
  const shape = Object.fromEntries(names.map((name) => [name, schema.optional()]));
  return z.preprocess(withLowerCaseKeys, z.strictObject(shape)).default({});
}

function withLowerCaseKeys(table: unknown): unknown {
  if (typeof table !== 'object' || table === null || Array.isArray(table)) return table;
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name.toLowerCase(), value]));
}

const rosterSchema = z.strictObject({
  lead: leadSchema.optional(),
  roles: tables(Object.keys(CHAINS).slice(1), roleSchema),
  members: tables(MEMBERS, memberSchema),
  promotion: z.strictObject({ require_user_approval: z.boolean().optional() }).optional(),
});

export interface Roster {
  roleDefaults: Record<string, RoleSpec['cast']>;
  requiresApproval: boolean;
  warnings: string[];
}

/** The original's roster, where the project has one. `installed` are the agents of this machine. */
export function loadRoster(root: string, installed: string[]): Roster {
  const path = join(root, ROSTER);
  if (existsSync(path)) return resolveRoster(userInput.readToml(path), installed, path);
  // By default every role but the lead goes to a second vendor, so the builder would share the reviewer's.
  return { roleDefaults: { builder: { agent: installed[0] } }, requiresApproval: false, warnings: [] };
}

export function resolveRoster(contents: unknown, installed: string[], path: string): Roster {
  const { lead, roles, members, promotion } = userInput.parseInput(rosterSchema, contents, path);
  const disabled = CORE.find((name) => members[name]?.enabled === false);
  if (disabled)
    throw new UsageError(`${path}: members.${disabled}: a core agent cannot be disabled. Remove "enabled".`);

  const roleDefaults: Roster['roleDefaults'] = {};
  const warnings = new Set<string>();
  for (const [role, [usual = '', ...usualFallbacks]] of Object.entries(CHAINS)) {
    const table: z.infer<typeof roleSchema> = (role === 'lead' ? lead : roles[role]) ?? {};
    const chain = [table.cli ?? usual, ...(table.fallbacks ?? usualFallbacks)];
    if (!CORE.includes(chain.at(-1) ?? '')) {
      throw new UsageError(
        `${path}: the agents of ${role} end in ${chain.at(-1)}. End them in one of: ${CORE.join(', ')}.`,
      );
    }
    const [first, ...fallback] = [...new Set(chain)]
      .filter((agent) => installed.includes(agent) && members[agent]?.enabled !== false)
      .map((agent) => ({
        agent,
        model: (agent === chain[0] && table.model) || members[agent]?.model || null,
      }));
    if (first)
      roleDefaults[role] = {
        agent: first.agent,
        model: first.model ?? undefined,
        fallback: fallback.map(nameOf),
      };

    const passedOver = chain.slice(0, first ? chain.indexOf(first.agent) : chain.length);
    for (const agent of passedOver.filter((name) => CORE.includes(name))) {
      warnings.add(`${ROSTER}: ${agent} is not installed, so it is passed over.`);
    }
    if (table.effort) warnings.add(`${ROSTER}: "effort" has no effect. Set it in the agent’s own config.`);
  }
  return {
    roleDefaults,
    requiresApproval: promotion?.require_user_approval ?? false,
    warnings: [...warnings],
  };
}
