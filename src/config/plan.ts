import { relative, resolve } from 'node:path';
import { parseInput } from '../base/parse-input.ts';
import { type Plan, planSchema } from '../engine/plan.ts';
import { castSeats, misspeltRoles, type Part, partsOf, unusedAlternates } from './casting.ts';
import { type ConfigFile, roleTables } from './files.ts';
import { withFocus } from './focus.ts';
import type { Settings } from './schema.ts';
import type { Prepared, SetupInput } from './setup.ts';
import { listSkills, loadSkills } from './skills/load.ts';

const MINUTE_MS = 60_000;

/** Lays the command line over the config files over the defaults. */
export function makePlan(setup: Prepared, { request, files, repository, installed, home }: SetupInput): Plan {
  const settings = mergeSettings(files);
  const { limits = {}, workspace = {}, tampering = {} } = settings;
  const {
    maxIterations = null,
    budgetUsd = limits.budget_usd ?? null,
    totalMs = limits.total ?? null,
  } = request.caps;
  const tables = [setup.table, ...Object.keys(setup.called)].flatMap((name) => roleTables(files, name));
  const places = { root: repository.root, home };
  // Each task has panes of its own.
  const parts = partsOf(setup.roles).map((part) => (setup.tasks ? { ...part, pooled: true } : part));
  const defaults = Object.fromEntries(
    Object.entries(setup.roles).map(([role, spec]) => [role, spec.cast ?? {}]),
  );
  const cast = castSeats(parts, {
    flags: request.agents,
    players: request.players,
    fixed: Object.fromEntries(Object.entries(setup.roles).map(([role, { players }]) => [role, players])),
    tables,
    defaults,
    installed,
  });
  const { notices = [], unstable = {} } = setup;
  const { seats, guarded } = withFocus(cast, files, { protocol: setup.table, root: repository.root });
  const usable = setup.choosesSkills ? listSkills(places).filter(({ problem }) => problem === null) : [];
  const skills = [...new Set([...seats.flatMap((seat) => seat.skills), ...usable.map(({ name }) => name)])];
  const plan: Plan = {
    protocol: setup.name,
    task: setup.task ?? request.task,
    configFile: request.configFile === undefined ? null : resolve(request.configFile),
    scripted: false,
    repository,
    worktree: null,
    seats,
    pipeline: setup.pipeline ?? pipelineOf(parts),
    criteria: setup.criteria ?? [],
    jury: setup.jury,
    scoring: setup.scoring,
    scale: setup.scale ?? 1,
    board: setup.board ?? 'judges',
    commits: setup.commits ?? null,
    commitsOnlyPasses: !setup.checkpoints,
    notices: [
      ...sourceNotices(setup),
      ...(typeof notices === 'function' ? notices(seats) : notices),
      ...webhookNotice(settings),
    ],
    actions: unstable.actions ?? [],
    commandPolicy: unstable.commandPolicy ?? settings.command_policy ?? 'guard',
    requiresGate: unstable.requiresGate ?? false,
    seatsExternals: unstable.seatsExternals ?? false,
    recordPaths: setup.files ?? [],
    base: setup.base ?? null,
    tasks: setup.tasks,
    parallel: setup.parallel,
    taskList: setup.taskList,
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
      maxIterations: setup.maxRounds === undefined ? maxIterations : setup.maxRounds,
      budgetUsd,
      totalMs,
    },
    ownCaps: setup.maxRounds === null ? { asked: maxIterations } : undefined,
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
      shared: setup.sharedFiles ?? [],
    },
    options: setup.options,
    settings: setup.settings,
    called: setup.called,
    sources: setup.sources,
    warnings: [...setup.warnings, ...misspeltRoles(tables, parts), ...unusedAlternates(seats)],
  };
  // A plan that the journal could not read back would lose the run.
  const source = setup.sources[setup.name];
  if (source) parseInput(planSchema, plan, source.entry);
  return plan;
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

/** The checks come before the first role that judges. */
function pipelineOf(parts: Part[]): string[] {
  const stages = parts.flatMap(({ part, stage }) => (part === 'reviewer' ? ['checks', stage] : stage));
  return [...new Set([...stages, 'checks', 'gate'])];
}

function sourceNotices({ sources }: Prepared): string[] {
  return Object.values(sources).map(
    ({ entry }) => `The protocol is the code in ${entry}, which runs with your rights.`,
  );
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
