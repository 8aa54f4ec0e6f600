import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { eitherOf } from '../base/toml-line.ts';
import type { Plan } from '../engine/plan.ts';
import type { Protocol } from '../engine/protocol.ts';
import { castSeats, misspeltRoles, unusedAlternates } from './casting.ts';
import { type ConfigFile, PROJECT_CONFIG } from './files.ts';
import { withFocus } from './focus.ts';
import type { RunRequest } from './request.ts';
import type { RoleTables, Settings } from './schema.ts';
import { listSkills, loadSkills } from './skills/load.ts';

const MINUTE_MS = 60_000;

export interface PlanInput {
  request: RunRequest;
  /** The weaker first. */
  files: ConfigFile[];
  protocol: Protocol;
  repository: Plan['repository'];
  installed: string[];
}

/** Lays the command line over the config files over the defaults. */
export function makePlan({ request, files, protocol, repository, installed }: PlanInput): Plan {
  const settings = mergeSettings(files);
  requireOwnFlags(request, protocol);
  const { limits = {}, workspace = {}, tampering = {} } = settings;
  const tables = roleTables(files, protocol.name);
  const sources = files.filter((file) => file.protocols[protocol.name]);
  const { roles: _, ...table } = Object.assign({}, ...sources.map((file) => file.protocols[protocol.name]));

  const places = { root: repository.root, home: homedir() };
  const setup = protocol.configure({
    task: request.task,
    options: request.options ?? {},
    table,
    tableSource: eitherOf(sources.map(({ path }) => path)) || PROJECT_CONFIG,
    flags: {
      ...request.ownFlags,
      rubric: request.rubric,
      maxIterations: request.caps.maxIterations ?? undefined,
      worktree: request.worktree,
    },
    roles: flatten(tables),
    installed,
    subfolder: repository.subfolder,
    ...places,
  });
  const cast = castSeats(setup.seats, {
    flags: request.agents,
    tables,
    defaults: setup.roleDefaults,
    installed,
  });
  const { seats, guarded } = withFocus(cast, files, { protocol: protocol.name, root: repository.root });
  const usable = setup.choosesSkills ? listSkills(places).filter(({ problem }) => problem === null) : [];
  const skills = [...new Set([...seats.flatMap((seat) => seat.skills), ...usable.map(({ name }) => name)])];
  return {
    protocol: protocol.name,
    task: setup.task ?? request.task,
    configFile: request.configFile === undefined ? null : resolve(request.configFile),
    scripted: false,
    repository,
    worktree: null,
    seats,
    pipeline: setup.pipeline,
    criteria: setup.criteria,
    scale: setup.scale ?? 1,
    board: setup.board ?? 'judges',
    commits: setup.commits ?? null,
    notices: [...(setup.notices ?? []), ...(setup.noticesFor?.(seats) ?? []), ...webhookNotice(settings)],
    actions: setup.actions ?? [],
    commandPolicy: setup.commandPolicy ?? settings.command_policy ?? 'guard',
    requiresGate: setup.requiresGate ?? false,
    seatsExternals: setup.seatsExternals ?? false,
    recordPaths: setup.recordPaths ?? [],
    base: setup.base ?? null,
    conversations: setup.conversations ?? {},
    checks: request.checks.length > 0 ? request.checks : (settings.checks ?? []),
    checksFolder: request.checks.length > 0 ? repository.subfolder : '',
    agents: Object.fromEntries(
      Object.entries(settings.agents ?? {}).map(([name, { command = [], acp }]) => [
        name,
        acp ? { command: acp, acp: true } : { command },
      ]),
    ),
    caps: {
      maxIterations: setup.maxIterations,
      budgetUsd: request.caps.budgetUsd ?? limits.budget_usd ?? null,
      totalMs: request.caps.totalMs ?? limits.total ?? null,
    },
    timeouts: {
      checkMs: limits.check ?? 15 * MINUTE_MS,
      turnMs: limits.turn ?? 30 * MINUTE_MS,
      quietMs: limits.quiet ?? 2 * MINUTE_MS,
      stallMs: limits.stall ?? 10 * MINUTE_MS,
    },
    workspace: { copy: workspace.copy ?? [], setup: workspace.setup ?? null },
    tampering: {
      protect: [
        ...(tampering.protect ?? []),
        ...guarded,
        ...configInside(repository.root, request.configFile),
      ],
      exempt: tampering.exempt ?? [],
    },
    skills: Object.fromEntries(
      skills.flatMap((name) => loadSkills([name], places).map((skill) => [name, skill])),
    ),
    skillMode: settings.skills?.mode ?? 'auto',
    allowEmptyChange: settings.allow_empty_change ?? false,
    fullAccess: request.fullAccess,
    sandbox: {
      state: request.sandbox === false ? 'off' : 'on',
      writable: (settings.sandbox?.writable ?? []).map((path) =>
        resolve(
          repository.root,
          path.replace(/^~(?=\/|$)/, () => places.home),
        ),
      ),
      shared: setup.sharedPaths ?? [],
    },
    settings: setup.settings,
    warnings: [...setup.warnings, ...misspeltRoles(tables, setup.seats), ...unusedAlternates(seats)],
  };
}

/** Tables merge key by key; lists and values replace. */
export function mergeSettings(files: ConfigFile[]): Settings {
  let merged: Settings = {};
  for (const { settings } of files) {
    merged = {
      ...merged,
      ...settings,
      agents: { ...merged.agents, ...settings.agents },
      skills: { ...merged.skills, ...settings.skills },
      workspace: { ...merged.workspace, ...settings.workspace },
      sandbox: { ...merged.sandbox, ...settings.sandbox },
      tampering: { ...merged.tampering, ...settings.tampering },
      limits: { ...merged.limits, ...settings.limits },
      notify: { ...merged.notify, ...settings.notify },
    };
  }
  return merged;
}

function requireOwnFlags({ ownFlags = {} }: RunRequest, { name, flags = [] }: Protocol): void {
  const given = Object.entries(ownFlags).flatMap(([flag, value]) => (value === undefined ? [] : flag));
  const foreign = given.find((flag) => !flags.some((own) => own === flag));
  if (foreign === undefined) return;
  const written = foreign.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new UsageError(`${name} has no --${written}. Leave it out, or choose its protocol with --protocol.`);
}

/** Only the host is named: the rest of the address is often a secret. */
function webhookNotice({ notify }: Settings): string[] {
  const address = process.env.NOTIFY_WEBHOOK_URL || notify?.webhook;
  return address && URL.canParse(address) ? [`Notifications are posted to ${new URL(address).host}.`] : [];
}

/** A config under another name is guarded as `enbanc.toml` is. */
function configInside(root: string, configFile: string | undefined): string[] {
  const path = configFile === undefined ? '..' : relative(root, resolve(configFile));
  return path.startsWith('..') ? [] : [path];
}

/** The stronger first: the project's before the user's, and a protocol's own before the general. */
function roleTables(files: ConfigFile[], protocol: string): RoleTables[] {
  return files
    .toReversed()
    .flatMap((file) => [file.protocols[protocol]?.roles ?? {}, file.settings.roles ?? {}]);
}

function flatten(tables: RoleTables[]): RoleTables {
  const entries = tables.flatMap((table) => Object.entries(table));
  const roles = new Map<string, RoleTables[string]>();
  for (const [role, table] of entries) roles.set(role, { ...table, ...roles.get(role) });
  return Object.fromEntries(roles);
}
