import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { flagsOf } from '../api/flags.ts';
import type { Project, Protocol, RoleSpec, Setup } from '../api/protocol.ts';
import { errorMessage, UsageError } from '../base/errors.ts';
import { parseInput } from '../base/parse-input.ts';
import { normalizeName } from '../base/spelling.ts';
import { eitherOf } from '../base/toml-line.ts';
import type { Given, Jury, Plan, PlannedTask, Sources } from '../engine/plan.ts';
import { asJournalled, placeInSources } from '../engine/protocol-error.ts';
import { type ConfigFile, PROJECT_CONFIG, roleTables } from './files.ts';
import type { RunRequest } from './request.ts';
import { declaredSchema, roleSchema } from './schema.ts';

/** A protocol under the name that it runs by. `source` is the code of a user's. */
export interface FoundProtocol {
  name: string;
  protocol: Protocol;
  source: Sources[string] | null;
  warnings: string[];
}

export interface ProtocolFinder {
  builtIns: Protocol[];
  /** With no name, the default. Throws `UsageError`. */
  find(name: string | undefined): FoundProtocol;
}

export interface SetupInput {
  request: RunRequest;
  /** The weaker first. */
  files: ConfigFile[];
  finder: ProtocolFinder;
  repository: Plan['repository'];
  installed: string[];
  home: string;
}

/** What a protocol, with those that it calls, wants of one run. */
export interface Prepared extends Setup {
  name: string;
  /** Its table in the config. */
  table: string;
  options: unknown;
  jury?: Jury;
  roles: Record<string, RoleSpec>;
  called: Record<string, Given>;
  byTask?: Given['byTask'];
  sources: Sources;
  warnings: string[];
}

/** Reads a protocol's options, and asks it and the protocols that it calls what the run should be. */
export async function prepareProtocol(name: string | undefined, input: SetupInput): Promise<Prepared> {
  const own = input.finder.find(name);
  const { request } = input;
  const { forwardsFlags, options } = own.protocol;
  const isOwn = ([flag]: [string, unknown]): boolean =>
    !forwardsFlags || flagsOf(options).some((each) => each.name === flag);
  const flags = Object.entries(request.flags ?? {});
  let prepared = await prepareOne(own, {
    ...input,
    request: { ...request, flags: Object.fromEntries(flags.filter(isOwn)) },
  });
  const forwarded = {
    caps: forwardsFlags ? request.caps : {},
    flags: Object.fromEntries(flags.filter((flag) => !isOwn(flag))),
  };
  const asCalled = { ...input, request: { ...request, ...forwarded, fromVerb: undefined } };
  requireKnownRoleKeys(input, [own, ...(prepared.calls ?? []).map(input.finder.find)]);
  const waiting = [...(prepared.calls ?? [])];
  for (const calledName of waiting) {
    const found = input.finder.find(calledName);
    if (Object.hasOwn(prepared.called, calledName)) continue;
    const { startService, whyNotResume } = found.protocol.unstable ?? {};
    // The records of a task's protocol are in the run's own worktree, where no later run takes them over.
    if (found.name === own.name || startService || (whyNotResume && !prepared.tasks)) {
      throw new UsageError(`${own.name} cannot call ${found.name}, which needs a run of its own.`);
    }
    const callee = await (prepared.tasks
      ? prepareForTasks(found, asCalled, prepared.tasks)
      : prepareOne(found, asCalled));
    const { maxRounds = forwarded.caps.maxIterations } = callee;
    prepared = withCallee(prepared, calledName, { ...callee, maxRounds });
    waiting.push(...(callee.calls ?? []));
  }
  if (Object.keys(prepared.roles).length === 0) {
    throw new UsageError(
      `${own.source?.entry ?? own.name} has no role. Give it "roles", such as { coder: { can: 'write' } }.`,
    );
  }
  return prepared;
}

/** A protocol's table in the config files, under the options that flags have set. */
export function readOptions(
  found: FoundProtocol,
  files: ConfigFile[],
  flagged: Record<string, unknown> = {},
): { options: unknown; configSource: string } {
  const [name, { protocol }] = [tableOf(found), found];
  const sources = files.filter((file) => file.protocols[name]);
  const configSource = eitherOf(sources.map(({ path }) => path)) || PROJECT_CONFIG;
  const { roles: _, ...table } = Object.assign({}, ...sources.map((file) => file.protocols[name]));
  const overridden = Object.keys(flagged).map(normalizeName);
  const kept = Object.entries(table).filter(([key]) => !overridden.includes(normalizeName(key)));
  const schema = (protocol.options ?? z.object({})).strict();
  return {
    options: parseInput(schema, { ...Object.fromEntries(kept), ...flagged }, configSource, [name]),
    configSource,
  };
}

/** Asks a protocol about each task, as if that were its whole run. The first answer settles all but the settings. */
async function prepareForTasks(
  found: FoundProtocol,
  input: SetupInput,
  tasks: PlannedTask[],
): Promise<Prepared> {
  const prepareFor = (task: PlannedTask | undefined): Promise<Prepared> =>
    prepareOne(found, {
      ...input,
      request: { ...input.request, worktree: true, task: task?.brief ?? task?.text ?? input.request.task },
    });
  const refusal = (reason: string): UsageError =>
    new UsageError(
      `${found.name} ${reason}, so it cannot work on one of many tasks. Choose another protocol.`,
    );
  if (found.protocol.chosenBy) throw refusal(`is chosen by --${found.protocol.chosenBy}`);
  const first = await prepareFor(tasks[0]);
  const reasons: [boolean, string][] = [
    [Boolean(first.commits || first.tasks), 'makes commits of its own'],
    [found.protocol.reviews === true, 'reviews a change that exists'],
    [Object.values(first.roles).some(({ pooled }) => pooled), 'opens worktrees of its own'],
  ];
  const [, reason] = reasons.find(([holds]) => holds) ?? [];
  if (reason) throw refusal(reason);

  const byTask: Record<string, unknown> = {};
  for (const task of tasks.slice(1)) {
    const { settings } = await prepareFor(task);
    if (!isDeepStrictEqual(settings, first.settings)) byTask[task.id] = settings;
  }
  return { ...first, byTask };
}

function tableOf({ name, protocol }: FoundProtocol): string {
  return protocol.configuredAs ?? name;
}

async function prepareOne(found: FoundProtocol, input: SetupInput): Promise<Prepared> {
  const { name, protocol, source } = found;
  const sources = source ? { [name]: source } : {};
  const { project, warnings } = projectFor(found, input);
  const { calls, commits, checkpoints, files, sharedFiles, choosesSkills, pipeline, criteria, scale, board } =
    protocol;
  const declared = {
    calls,
    commits,
    checkpoints,
    files,
    sharedFiles,
    choosesSkills,
    pipeline,
    criteria,
    scale,
    board,
  };
  try {
    const setup: Setup = { ...declared, roles: protocol.roles, ...(await protocol.prepare?.(project)) };
    parseInput(declaredSchema, setup, source?.entry ?? name);
    return {
      ...setup,
      name,
      table: tableOf(found),
      jury: setup.jury && { ...setup.jury, table: tableOf(found) },
      options: asJournalled(project.options, 'The value of "options"'),
      settings: asJournalled(setup.settings, 'The value of "settings"'),
      roles: setup.roles ?? {},
      called: {},
      sources,
      warnings: [...found.warnings, ...(setup.warnings ?? []), ...warnings],
    };
  } catch (error) {
    if (!source || error instanceof UsageError) throw error;
    const place = placeInSources(error, sources) ?? source.entry;
    throw new UsageError(
      `${place}: ${errorMessage(error).replace(/\.?$/, '.')} Mend the protocol's prepare().`,
    );
  }
}

function projectFor(
  found: FoundProtocol,
  input: SetupInput,
): { project: Project<never>; warnings: string[] } {
  const [name, { protocol }] = [tableOf(found), found];
  const { request, files, repository, installed } = input;
  const { flagged, warnings } = flaggedOptions(found, input);
  Object.assign(flagged, request.options?.[name]);
  const { options, configSource } = readOptions(found, files, flagged);

  const roleOptions = new Map<string, object>();
  for (const [role, roleTable] of roleTables(files, name).flatMap((tables) => Object.entries(tables))) {
    roleOptions.set(role, { ...roleTable, ...roleOptions.get(role) });
  }
  const ownKeys = (protocol.roleOptions ?? z.object({})).strip();

  const project = {
    name,
    task: request.task,
    options: options as never,
    flagged: Object.keys(flagged),
    configSource,
    roleOptions: Object.fromEntries(
      [...roleOptions].map(([role, keys]) => [
        role,
        parseInput(ownKeys, keys, configSource, ['roles', role]),
      ]),
    ),
    fromVerb: request.fromVerb ?? null,
    maxIterations: request.caps.maxIterations ?? undefined,
    inWorktree: request.worktree ?? false,
    installed,
    root: repository.root,
    subfolder: repository.subfolder,
    home: input.home,
  };
  return { project, warnings };
}

/** The options that the command line sets, by key. A flag of the default protocol's is allowed in any run, to no effect. */
function flaggedOptions(
  { name, protocol }: FoundProtocol,
  { request, finder }: SetupInput,
): { flagged: Record<string, unknown>; warnings: string[] } {
  const flagged: Record<string, unknown> = {};
  const warnings: string[] = [];
  for (const [written, value] of Object.entries(request.flags ?? {})) {
    const flag = flagsOf(protocol.options).find((each) => each.name === written);
    if (flag) flagged[flag.key] = value;
    else if (flagsOf(finder.builtIns[0]?.options).some((each) => each.name === written)) {
      warnings.push(`--${written} has no effect in ${name}.`);
    } else
      throw new UsageError(
        `${name} has no --${written}. Leave it out, or choose its protocol with --protocol.`,
      );
  }
  return { flagged, warnings };
}

/** The tables under `[roles]` serve every protocol, so they may have the keys of any built-in. */
function requireKnownRoleKeys({ files, finder }: SetupInput, inRun: FoundProtocol[]): void {
  const known = [...finder.builtIns.map((protocol) => ({ name: protocol.name, protocol })), ...inRun];
  const extra = Object.assign({}, ...known.map(({ protocol }) => protocol.roleOptions?.partial().shape));
  const schema = z.record(z.string(), roleSchema.extend(extra).strict());
  for (const { path, settings, protocols } of files) {
    parseInput(schema, settings.roles ?? {}, path, ['roles']);
    for (const { name } of known) parseInput(schema, protocols[name]?.roles ?? {}, path, [name, 'roles']);
  }
}

/** Where both declare something, the caller's counts. Screens show the callee's pipeline if the caller has no roles. */
function withCallee(caller: Prepared, name: string, callee: Prepared): Prepared {
  const clash = Object.entries(callee.roles).find(
    ([role, { can, judges = false }]) =>
      Object.hasOwn(caller.roles, role) &&
      (caller.roles[role]?.can !== can || (caller.roles[role]?.judges ?? false) !== judges),
  );
  if (clash)
    throw new UsageError(`${caller.name} and ${name} have different roles called "${clash[0]}". Rename one.`);

  const { options, settings, maxRounds = null, byTask } = callee;
  const hasRoles = Object.keys(caller.roles).length > 0;
  return {
    ...caller,
    roles: { ...caller.roles, ...callee.roles, ...caller.roles },
    called: { ...caller.called, [name]: { options, settings, maxRounds, byTask } },
    sources: { ...caller.sources, ...callee.sources },
    commits: [caller.commits, callee.commits].filter(Boolean).join(' ') || undefined,
    checkpoints: caller.checkpoints || callee.checkpoints,
    files: [...(caller.files ?? []), ...(callee.files ?? [])],
    sharedFiles: [...(caller.sharedFiles ?? []), ...(callee.sharedFiles ?? [])],
    choosesSkills: caller.choosesSkills || callee.choosesSkills,
    pipeline: caller.pipeline ?? (hasRoles ? undefined : callee.pipeline),
    jury: caller.jury ?? callee.jury,
    scoring: caller.scoring ?? callee.scoring,
    criteria: caller.criteria ?? callee.criteria,
    scale: caller.scale ?? callee.scale,
    board: caller.board ?? callee.board,
    warnings: [...caller.warnings, ...callee.warnings],
  };
}
