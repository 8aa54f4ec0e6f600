import { configFiles } from '../../api/catalog.ts';
import { errorMessage } from '../../base/errors.ts';
import type { Plan } from '../../engine/plan.ts';
import { withProposedChecks } from '../../host/launch/plan-editor.ts';
import { configuredProtocol, planRun } from '../../host/launch/planning.ts';
import { bareRequest, previewReadyPlan } from '../../host/launch/preview.ts';
import { findRepository } from '../../workspace/git/repository.ts';
import { note, type Observation, ok, problem, warning } from './observation.ts';
import { examineRoles, examineSkills } from './roles.ts';

export interface ProjectFindings {
  /** Null outside a repository. */
  root: string | null;
  /** Null when the config is broken. */
  plan: Plan | null;
  observations: Observation[];
}

/** The repository, the config, and the run that they would give. */
export async function examineProject(cwd: string, hasGit: boolean): Promise<ProjectFindings> {
  const { repository, seen } = hasGit
    ? await examineRepository(cwd)
    : { repository: null, seen: note('repository', 'unknown without git') };
  // Outside a repository, the user's config still says who would play.
  const folder = repository ?? { root: cwd, subfolder: '', mainCheckout: cwd, remoteUrl: null };
  const { plan, observations } = await examineConfig(folder);

  const isSound = repository !== null && observations.every(({ status }) => status !== 'problem');
  const warnings = isSound ? await rehearse(cwd, plan) : (plan?.warnings ?? []).map(configWarning);
  return { root: repository?.root ?? null, plan, observations: [seen, ...observations, ...warnings] };
}

async function examineRepository(
  cwd: string,
): Promise<{ repository: Plan['repository'] | null; seen: Observation }> {
  try {
    const repository = await findRepository(cwd);
    const seen = repository
      ? ok('repository', repository.root)
      : warning('repository', 'none here, and a run needs one. Go to your project, or run `git init`.');
    return { repository, seen };
  } catch (error) {
    return { repository: null, seen: problem('machine', 'repository', errorMessage(error)) };
  }
}

async function examineConfig(repository: Plan['repository']): Promise<Omit<ProjectFindings, 'root'>> {
  try {
    const files = configFiles(repository.root);
    const { plan } = await previewReadyPlan(repository, files);
    const paths = files.map(({ path }) => path).toReversed();
    const source =
      paths.length > 0
        ? ok('config', `valid: ${paths.join(', over ')}`)
        : note('config', 'none, and none is needed. `enbanc init` writes one.');
    const observations = [
      source,
      ok('protocol', plan.protocol),
      examineChecks(plan),
      ...examineRoles(plan),
      ...examineSkills(plan),
    ];
    return { plan, observations };
  } catch (error) {
    return { plan: null, observations: [problem('config', 'config', errorMessage(error))] };
  }
}

function examineChecks(plan: Plan): Observation {
  const { checks } = withProposedChecks(plan);
  if (checks.length === 0) {
    return note('checks', 'none in the config, and no test command was found. Give a run one with --check.');
  }
  const origin = plan.checks.length > 0 ? '' : 'found in the project; ';
  return ok('checks', `${checks.join('; ')} (${origin}not run)`);
}

/** The last word goes to the planning that a run itself does, so that the two cannot disagree. */
async function rehearse(cwd: string, previewed: Plan | null): Promise<Observation[]> {
  try {
    // By its name, since the config may choose a user's protocol, which the preview has not loaded either.
    const { warnings } = await planRun({ ...bareRequest(cwd), protocol: previewed?.protocol });
    const isPassedOver = (await configuredProtocol(cwd)) !== previewed?.protocol;
    return (isPassedOver ? (previewed?.warnings ?? []) : warnings).map(configWarning);
  } catch (error) {
    return [problem('config', 'run', errorMessage(error))];
  }
}

function configWarning(text: string): Observation {
  return warning('config', text);
}
