import type { RoleSpec } from '../api/protocol.ts';
import { UsageError } from '../base/errors.ts';
import { normalizeName } from '../base/spelling.ts';
import { probablyMeant, suggestion } from '../base/suggestion.ts';
import type { Player, Seat } from '../engine/vocabulary.ts';
import type { RoleTable, RoleTables } from './schema.ts';

/** A seat before anyone sits in it. */
export type Part = Pick<Seat, 'role' | 'part' | 'kind' | 'stage' | 'access'> &
  Partial<Pick<Seat, 'remembers' | 'pooled' | 'inCheckout' | 'like'>>;

const ACCESS = { read: 'read', run: 'probe', write: 'write' } as const;

export interface Casting {
  /** `AGENT[:MODEL]` by role, from the command line. */
  flags: Record<string, string>;
  /** From the launch screen, which beats the flags. It can also take away a role that one of them names. */
  players?: Record<string, Player>;
  /** The protocol's own lists of `AGENT[:MODEL]`, by role, which beat the flags too. */
  fixed?: Record<string, string[] | undefined>;
  /** Tables of roles, the stronger first. */
  tables: RoleTables[];
  /** The protocol's own, below all tables. */
  defaults?: RoleTables;
  /** The built-in agents that this machine has, in order of preference. */
  installed: string[];
}

/** The seats that a protocol's roles come to. */
export function partsOf(roles: Record<string, RoleSpec>): Part[] {
  const parts = Object.entries(roles).flatMap(([role, spec]) => {
    const { can, judges, count = 1, stage = role, kind = role, remembers = false, pooled, inCheckout } = spec;
    const part = judges ? 'reviewer' : can === 'write' ? 'author' : 'adviser';
    const first: Part = { role, kind, part, stage, access: ACCESS[can], remembers, pooled, inCheckout };
    const more = Array.from({ length: count - 1 }, (_, index) => ({
      ...first,
      role: `${role}-${index + 2}`,
      like: role,
    }));
    return [first, ...more];
  });
  const twice = parts.find(({ role, like }) => like && Object.hasOwn(roles, role));
  if (twice)
    throw new UsageError(`The role ${twice.role} has the name of a seat of ${twice.like}. Rename one.`);
  return parts;
}

/** Gives each seat an agent and a model. */
export function castSeats(parts: Part[], casting: Casting): Seat[] {
  if (!casting.players) requireKnownRoles(Object.keys(casting.flags), parts);
  const authorPart = parts.find(({ part }) => part === 'author');
  const author = authorPart && cast(authorPart, casting, casting.installed[0]).agent;
  // Models go easy on their own work, so judges come from another vendor where there is one.
  const outsider = casting.installed.find((agent) => agent !== author) ?? author;
  return parts.map((part) => ({
    remembers: false,
    ...part,
    ...cast(part, casting, part === authorPart ? author : outsider),
  }));
}

/** The tables that speak for a role, the stronger first: `standard-2` falls back to `standard`. */
export function tableNamesFor(role: string): string[] {
  return [role, role.replace(/-\d+$/, ''), 'default'];
}

/** Reads `AGENT[:MODEL]`. A model's name may hold colons of its own. */
export function parsePlayer(text: string): Player {
  const [agent = '', ...model] = text.split(':');
  return { agent: normalizeName(agent), model: model.join(':').trim() || null };
}

/** A role's table is fine when another protocol has that role, and suspect when it nearly names a seat. */
export function misspeltRoles(tables: RoleTables[], parts: Part[]): string[] {
  const known = roleNames(parts);
  const names = new Set(tables.flatMap((table) => Object.keys(table)));
  return [...names].flatMap((name) => {
    const meant = known.includes(name) ? null : probablyMeant(name, known);
    return meant ? `[roles.${name}] has no seat in this run. Did you mean "${meant}"?` : [];
  });
}

/** Only seats that come and go can be spread over a list of agents. */
export function unusedAlternates(seats: Seat[]): string[] {
  return seats
    .filter(({ alternates, pooled }) => alternates && !pooled)
    .map(({ role, agent }) => `${role} has one seat, so of its list of agents only ${agent} plays.`);
}

/** A table whose list of agents has been split into the first and the rest. */
type Layer = Omit<RoleTable, 'agent'> & { agent?: string; alternates?: Player[] };

function cast(
  { role, like }: Part,
  { flags, players = {}, fixed = {}, tables, defaults = {} }: Casting,
  usual: string | undefined,
): Omit<Seat, keyof Part> {
  const names = tableNamesFor(role);
  const flagged = names.flatMap((name) =>
    flags[name] === undefined ? [] : asLayer({ agent: [flags[name]] }),
  );
  const configured = [
    ...names.flatMap((name) => tables.flatMap((table) => table[name] ?? [])),
    defaults[like ?? role] ?? {},
  ];
  const chosen = Object.hasOwn(players, role) ? players[role] : players.default;
  const layers: Layer[] = [
    ...(chosen ? [{ agent: chosen.agent }] : []),
    ...(fixed[role] ? [asLayer({ agent: fixed[role] })] : []),
    ...flagged,
    ...configured.map(asLayer),
  ];
  const agentFrom = (start: number): string | undefined =>
    layers.slice(start).find((layer) => layer.agent)?.agent ?? usual;

  const agent = agentFrom(0);
  if (agent === undefined) {
    throw new UsageError(
      `No agent was found to play ${role}. Install Claude Code or Codex, or add a program of your own ` +
        'under [agents] in enbanc.toml. `enbanc demo` needs neither.',
    );
  }
  // A model belongs to the agent that it was written for.
  const { model = null } =
    chosen ?? layers.find((layer, index) => layer.model && agentFrom(index) === agent) ?? {};
  const setting = <Key extends keyof Layer>(key: Key): Layer[Key] =>
    layers.find((layer) => layer[key])?.[key];
  const alternates = layers.find((layer) => layer.agent)?.alternates ?? [];
  return {
    agent,
    model,
    ...(alternates.length > 0 && { alternates }),
    fallback: (setting('fallback') ?? [])
      .map(parsePlayer)
      .filter((other) => other.agent !== agent || other.model !== model),
    skills: setting('skills') ?? [],
    interactive: setting('mode') === 'interactive',
  };
}

function asLayer({ agent, ...table }: RoleTable): Layer {
  if (!Array.isArray(agent)) return { ...table, agent: agent && normalizeName(agent) };
  const [first, ...alternates] = agent.map(parsePlayer);
  return { ...table, agent: first?.agent, model: first?.model ?? table.model, alternates };
}

function requireKnownRoles(names: string[], parts: Part[]): void {
  const known = roleNames(parts);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UsageError(`--agent: this run has no role "${unknown}". ${suggestion(unknown, known)}`);
  }
}

function roleNames(parts: Part[]): string[] {
  return [...parts.map(({ role }) => role), 'default'];
}
