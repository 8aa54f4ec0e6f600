import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { configFiles, protocolFinder } from '../../api/catalog.ts';
import { UsageError } from '../../base/errors.ts';
import { formatLimit } from '../../base/quantities.ts';
import { shellWord } from '../../base/shell-word.ts';
import { tableNamesFor } from '../../config/casting.ts';
import { editsFor, withFileEdit } from '../../config/editing/assignments.ts';
import { editConfig } from '../../config/editing/edit-config.ts';
import type { Edit } from '../../config/editing/toml-edit.ts';
import type { ConfigFile } from '../../config/files.ts';
import { mergeSettings } from '../../config/plan.ts';
import type { RunRequest } from '../../config/request.ts';
import type { Plan } from '../../engine/plan.ts';
import { uncommittedPaths } from '../../workspace/git/uncommitted.ts';
import { isExternal } from '../roster.ts';
import { type Choices, workingProtocol } from './choices.ts';
import { openPreview, type Preview, projectConfigPath } from './preview.ts';

/** The option in which a protocol's table keeps its cap on iterations, if it has one. */
const ITERATIONS_OPTION = 'max_iterations';

export interface SaveReport {
  /** Every choice was saved. */
  ok: boolean;
  text: string;
  /** The config's path from the root, if all that is uncommitted in it comes from this save. */
  ownChange?: string;
}

/** One choice as edits of the config, or why the config cannot hold it. */
type Entry = { name: string; edits: Edit[]; note?: string } | { name: string; obstacle: string };

interface Saving {
  plan: Plan;
  choices: Choices;
  /** The config that is written, and those that it beats. */
  project: ConfigFile;
  weaker: ConfigFile[];
  /** Plans the same run with none of the choices, from a config such as the project's would become. */
  preview(project: ConfigFile): Promise<Preview>;
}

/**
 * Writes what was changed on the launch screen to the project's config, in one step. A choice that the next run
 * would not follow is left out, and reported.
 */
export async function saveChoices(request: RunRequest, plan: Plan, choices: Choices): Promise<SaveReport> {
  const { root } = plan.repository;
  const path = request.configFile ?? projectConfigPath(root);
  const files = configFiles(root, request.configFile);
  const weaker = files.filter((file) => file.path !== path);
  const bare = { ...request, agents: {}, caps: {}, players: undefined, options: undefined };
  const saving: Saving = {
    plan,
    choices,
    weaker,
    project: files.find((file) => file.path === path) ?? { path, settings: {}, protocols: {} },
    preview: (project) => openPreview(plan.repository, [...weaker, project], plan.protocol, undefined, bare),
  };
  const others = [
    ...protocolEntry(saving),
    ...checksEntry(saving),
    ...limitEntries(saving),
    ...(await iterationsEntry(saving)),
    ...(await juryEntry(saving)),
  ];
  // A judge can be given an agent only once it is on the jury.
  const entries = [...others, ...(await rolesEntry(saving, editsOf(others)))];
  if (entries.length === 0)
    return { ok: true, text: 'Nothing has been changed here, so there is nothing to save.' };

  const inRepository = (): string => relative(root, existsSync(path) ? realpathSync(path) : path);
  const wasCommitted = !(await uncommittedPaths(root)).includes(inRepository());
  const hasWritten = editConfig(path, editsOf(entries));
  const saved = entries.flatMap((entry) => ('edits' in entry ? entry : []));
  const refused = entries.flatMap((entry) =>
    'obstacle' in entry ? `Not saved: ${entry.name}, since ${entry.obstacle}.` : [],
  );
  const shownPath = request.configFile ?? relative(root, path);
  const lines = [
    ...(saved.length > 0 ? [`Saved in ${shownPath}: ${saved.map(({ name }) => name).join(', ')}.`] : []),
    ...saved.flatMap(({ note }) => note ?? []),
    ...refused,
  ];
  return {
    ok: refused.length === 0,
    text: lines.join('\n'),
    ownChange: hasWritten && wasCommitted ? inRepository() : undefined,
  };
}

function editsOf(entries: Entry[]): Edit[] {
  return entries.flatMap((entry) => ('edits' in entry ? entry.edits : []));
}

function protocolEntry({ plan, choices }: Saving): Entry[] {
  const name = 'the protocol';
  if (choices.protocol === undefined) return [];
  if (plan.change)
    return [{ name, obstacle: 'the config names the protocol of `enbanc run`, not of a review' }];
  return [{ name, edits: [{ path: ['protocol'], value: choices.protocol }] }];
}

/** The config's checks run at the root. */
function checksEntry({ choices: { checks } }: Saving): Entry[] {
  if (!checks) return [];
  const value = checks.lines.map((line) =>
    checks.folder ? `cd ${shellWord(`./${checks.folder}`)} && ${line}` : line,
  );
  const note =
    value.length === 0 ? 'With no check in the config, a run still proposes the project’s tests.' : undefined;
  return [{ name: 'the checks', edits: [{ path: ['checks'], value }], note }];
}

function limitEntries({ choices: { caps = {} }, weaker }: Saving): Entry[] {
  const limits = [
    { name: 'the budget', key: 'budget_usd', value: caps.budgetUsd },
    { name: 'the time limit', key: 'total', value: caps.totalMs && formatLimit(caps.totalMs) },
  ] as const;
  return limits.flatMap(({ name, key, value }) => {
    if (value === undefined) return [];
    const isInherited = value === null && mergeSettings(weaker).limits?.[key] !== undefined;
    return isInherited
      ? { name, obstacle: 'your user config sets one, which a project cannot take away' }
      : { name, edits: [{ path: ['limits', key], value }] };
  });
}

async function iterationsEntry(saving: Saving): Promise<Entry[]> {
  const { plan, choices } = saving;
  const value = choices.caps?.maxIterations;
  if (value === undefined || value === null) return [];
  const name = 'the iterations';
  const { name: table, protocol } = protocolFinder(plan.repository.root).find(workingProtocol(plan).name);
  if (!protocol.options?.shape[ITERATIONS_OPTION]) {
    return [{ name, obstacle: `${table} has no option "${ITERATIONS_OPTION}"` }];
  }
  const edit = { path: [protocol.configuredAs ?? table, ITERATIONS_OPTION], value };
  return [await optionEntry(saving, name, edit, (each) => workingProtocol(each).cap)];
}

async function juryEntry(saving: Saving): Promise<Entry[]> {
  const { jury } = saving.plan;
  if (!jury || !saving.choices.options?.[jury.table]) return [];
  const edit = { path: [jury.table, jury.option], value: jury.members };
  return [await optionEntry(saving, 'the jury', edit, (plan) => plan.jury?.members)];
}

/** Only the protocol knows whether something else beats its option, so it is asked. */
async function optionEntry(
  saving: Saving,
  name: string,
  edit: Edit,
  effectOn: (plan: Plan) => unknown,
): Promise<Entry> {
  const edited = withFileEdit(saving.project, edit);
  const next = (await saving.preview(edited))([...saving.weaker, edited]);
  if (isDeepStrictEqual(effectOn(next), effectOn(saving.plan))) return { name, edits: [edit] };
  return {
    name,
    obstacle: `${workingProtocol(saving.plan).name} would not follow ${edit.path.join('.')} here: another of its settings comes first`,
  };
}

async function rolesEntry(saving: Saving, earlier: Edit[]): Promise<Entry[]> {
  const { plan, choices, weaker } = saving;
  const { default: forAll, ...single } = choices.players ?? {};
  const project = earlier.reduce(withFileEdit, saving.project);
  if (!forAll && Object.keys(single).length === 0) return [];
  const preview = await saving.preview(project);
  const cast = (file: ConfigFile): Plan['seats'] => preview([...weaker, file]).seats;

  // In the config `standard-2` follows `standard`, so it needs a table of its own to stay as the screen shows it.
  const touched = plan.seats.filter(({ role }) =>
    tableNamesFor(role).some((name) => Object.hasOwn(single, name)),
  );
  const known = new Set(cast(project).map(({ role }) => role));
  const assignments = new Map(
    touched.flatMap(({ role, agent, model }) => (known.has(role) ? [[role, { agent, model }] as const] : [])),
  );
  if (forAll) assignments.set('default', forAll);
  const unseated = touched.flatMap(({ role }) =>
    known.has(role) ? [] : { name: `the agent of ${role}`, obstacle: 'the config gives it no seat' },
  );
  if (assignments.size === 0) return unseated;
  // Another protocol with a role of that name could not seat a client.
  const isForProtocolAlone = [...assignments.values()].some(({ agent }) => isExternal(plan, agent));
  const name = 'the roles';
  try {
    const scope = { project, protocol: workingProtocol(plan).name, isForProtocolAlone, cast };
    return [{ name, edits: editsFor(assignments, scope) }, ...unseated];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [
      {
        name,
        obstacle:
          'another setting would still win, such as a model in [roles.default] or in your user config',
      },
    ];
  }
}
