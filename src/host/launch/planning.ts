import { homedir } from 'node:os';
import { builtInAgents } from '../../../runners/agents/index.ts';
import { configFiles, listedAs, protocolFinder } from '../../api/catalog.ts';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { type ConfigFile, PROJECT_CONFIG, userConfigPath } from '../../config/files.ts';
import { makePlan, mergeSettings } from '../../config/plan.ts';
import type { RunRequest } from '../../config/request.ts';
import { prepareProtocol } from '../../config/setup.ts';
import type { Plan, PlannedTask } from '../../engine/plan.ts';
import { listRuns, readRun } from '../../runs/catalog.ts';
import { requireFreeCheckout } from '../../runs/checkout-lock.ts';
import { recordsHome } from '../../runs/records.ts';
import { findRepository } from '../../workspace/git/repository.ts';
import { kinshipWarnings, modeWarnings, playersOf, requireAgent } from '../roster.ts';
import { withSandboxTried } from '../sandbox/state.ts';
import { isConfigUnderReview, planFromCommit } from './base-config.ts';
import { findChange, stockTask } from './change.ts';
import { billingNotices, budgetNotices, commandNotices, unjudgedWorkNotices } from './notices.ts';
import { castReadyAgents, type Examinations, requireReadyAgents } from './readiness.ts';

/**
 * Works out what a run would do, and refuses what cannot work. It writes nothing.
 * `files` stands in for the config files on disk.
 */
export async function planRun(
  request: RunRequest,
  files?: ConfigFile[],
  examinations?: Examinations,
): Promise<Plan> {
  const repository = await requireRepository(request.cwd);
  const root = request.configRoot ?? repository.root;
  const commit = request.change?.base.commit;
  const readsCheckout = !files && !request.configRoot && !request.configFile;
  if (request.change && commit && readsCheckout && (await isConfigUnderReview(root, request.change))) {
    const notice = `The change edits ${PROJECT_CONFIG}, so the config is that of ${request.change.base.label}. To use the edited one, add --config ${PROJECT_CONFIG}.`;
    const plan = await planFromCommit(root, commit, (configRoot) =>
      planRun({ ...request, configRoot }, undefined, examinations),
    ).catch((error: unknown) => {
      // The change may be what mends that config.
      throw error instanceof UsageError ? new UsageError(`${error.message}\n${notice}`) : error;
    });
    return { ...plan, notices: [notice, ...plan.notices] };
  }
  const config = files ?? configFiles(root, request.configFile);
  const finder = protocolFinder(root);
  const byFlag = finder.builtIns.find(({ chosenBy }) => chosenBy && request.flags?.[chosenBy] !== undefined);
  const { name, protocol } = finder.find(request.protocol ?? byFlag?.name ?? mergeSettings(config).protocol);
  if (request.change && !protocol.reviews) {
    throw new UsageError(
      `${name} does not review a change that exists. Leave out --protocol, or use \`enbanc run\`.`,
    );
  }
  const { change } = request;
  if (protocol.reviews && !change) {
    return planRun(
      { ...request, protocol: name, change: await findChange(repository.root, {}) },
      files,
      examinations,
    );
  }
  const task = request.task || (change ? await stockTask(repository.root, change) : '');
  if (task === '' && !request.fromVerb && !protocol.findsOwnTask) {
    throw new UsageError('The task is empty. Say what to do, as in: enbanc run "add retries to the client"');
  }

  requireOwnAgentNames(config);

  const examined = await castReadyAgents(
    request.cwd,
    async (installed) => {
      const input = {
        request: { ...request, task },
        files: config,
        finder,
        installed,
        home: homedir(),
        repository: { ...repository, root },
      };
      const plan = makePlan(await prepareProtocol(name, input), input);
      return { ...plan, repository, change, pullRequest: request.pullRequest };
    },
    examinations,
  );
  const { plan } = examined;
  if (plan.tasks?.length === 0) throw new UsageError(`${plan.task}: all are done. Add one, or clear a box.`);
  for (const seat of plan.seats) {
    for (const { agent } of playersOf(seat)) requireAgent(plan, agent, seat.role);
  }
  requireReadyAgents(examined);
  const inWorktree = request.worktree || plan.tasks !== undefined;
  if (!inWorktree) requireFreeCheckout(recordsHome(), repository.root);
  return {
    ...withSandboxTried(plan),
    notices: [
      ...(change ? [`The change is from ${change.base.label} to ${change.head.label}.`] : []),
      ...plan.notices,
      ...(files ? [] : [...(await unjudgedWorkNotices(plan)), ...commandNotices(plan)]),
      ...billingNotices(examined),
      ...(await budgetNotices(plan)),
    ],
    warnings: [
      ...plan.warnings,
      ...examined.warnings,
      ...kinshipWarnings(plan, plan.seats),
      ...modeWarnings(plan),
      ...(inWorktree ? [] : unfinishedRunWarnings(repository.root)),
    ],
  };
}

/** The tasks that a request comes to. Unlike a plan, that takes no agent. */
export async function listTasks(request: RunRequest): Promise<PlannedTask[]> {
  const repository = await requireRepository(request.cwd);
  const { root } = repository;
  const input = {
    request,
    files: configFiles(root, request.configFile),
    finder: protocolFinder(root),
    installed: [],
    home: homedir(),
    repository,
  };
  return (await prepareProtocol(request.protocol, input)).tasks ?? [];
}

/** The protocol that a run in this folder would follow. */
export async function configuredProtocol(cwd: string, configFile?: string): Promise<string> {
  const { root } = await requireRepository(cwd);
  return listedAs(root, mergeSettings(configFiles(root, configFile)).protocol).name;
}

/** Else a repository could have any program run under a name that the operator trusts. */
function requireOwnAgentNames(files: ConfigFile[]): void {
  for (const { path, settings } of files.filter((file) => file.path !== userConfigPath())) {
    const taken = builtInAgents.find(({ name }) => Object.hasOwn(settings.agents ?? {}, name));
    if (taken) {
      throw new UsageError(
        `${path}: [agents.${taken.name}] takes the name of a built-in agent. ` +
          `Give it another name, or move it to ${userConfigPath()}.`,
      );
    }
  }
}

/** The checkout's lock goes with a host, but a run that waits without one still has its work in the files. */
function unfinishedRunWarnings(root: string): string[] {
  const [latest] = listRuns(root);
  try {
    const state = latest && readRun(latest);
    if (!state || state.outcome || state.plan.repository.root !== root) return [];
    return [
      `${state.id} is unfinished in this folder. If you resume it later, it will take this run’s changes for its own.`,
    ];
  } catch {
    // A damaged run cannot be resumed either.
    return [];
  }
}

export async function requireRepository(cwd: string): Promise<Plan['repository']> {
  const repository = await findRepository(cwd).catch((error: unknown) => {
    throw new UsageError(errorMessage(error));
  });
  if (repository) return repository;
  throw new UsageError(
    `${cwd} is not in a git repository, and Enbanc needs one to snapshot the work. ` +
      'Run `git init` here, go to your project, or try `enbanc demo`.',
  );
}
