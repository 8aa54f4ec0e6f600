import { type Run, repo, type World } from 'enbanc';
import { noteCheckOutput } from '../commits.ts';
import { rememberGitFiles } from '../integrity.ts';
import { lineupOf } from '../leases/lineup.ts';
import { setAsideLastSprint } from '../ops/archive.ts';
import { findGuides, findLessons } from '../ops/lessons.ts';
import { nameOf, reviewerFor } from '../rules/pairing.ts';
import { settingsSchema } from '../settings.ts';
import { type Branches, newSprint, type Sprint } from '../sprint.ts';

/** All that comes before the first phase. The one question that it may ask comes before anything is changed. */
export async function openSprint(run: Run): Promise<Sprint> {
  const maySelfReview = await allowSelfReview(run);
  const origin = await run.step('origin', async (world) => (await world.position()).branch);
  const branches = await run.step('branches', (world) => enterIntegration(run, origin, world));
  const sprint = { ...newSprint(run, await run.today('date'), structuredClone(branches)), maySelfReview };

  await noteCheckOutput(sprint, 'check-output');
  const { folder } = sprint.settings;
  const found = await run.step('lessons', ({ root }) => ({
    guides: findGuides(root, sprint.isRecord),
    lessons: findLessons(root, folder, run.task),
  }));
  await run.step('last-sprint', (world) => setAsideLastSprint(sprint, world));
  return Object.assign(sprint, found);
}

async function allowSelfReview(run: Run): Promise<boolean> {
  const { builder, documenter, reviewer, others } = await run.step('lineup', lineupOf);
  const alone = [...builder.players, ...documenter.players].find(
    (player) => !reviewerFor([player], reviewer, others),
  );
  if (!alone) return false;
  await run.ask('self-review', {
    kind: 'self-review',
    text: `Only ${nameOf(alone)} is there to review what ${nameOf(alone)} builds. May a fresh conversation of it do so?`,
    detail:
      'Models go easy on their own work. For another reviewer, start again with --agent reviewer=AGENT[:MODEL].',
    choices: [{ id: 'allow', label: 'Let a fresh conversation review' }],
  });
  await run.step('self-review/allowed', ({ warn }) =>
    warn(
      `With the operator’s leave, the tasks of ${nameOf(alone)} are reviewed by a fresh conversation of the same.`,
    ),
  );
  return true;
}

/** A run with `--worktree` is on a branch of its own already. */
async function enterIntegration(run: Run, origin: string | null, world: World): Promise<Branches> {
  const { promotes } = settingsSchema.parse(run.settings);
  const branch = promotes || origin === null ? `enbanc/${run.id}` : origin;
  const start = await repo.enterBranch(world.root, branch);
  await rememberGitFiles(world);
  const name = await repo.findDefaultBranch(world.root);
  const tip = name && (await repo.tipOf(new repo.Git(world.root), name));
  // In a repository that had no commit, the first one is the sprint's.
  const own = run.base.position.head === null ? [start] : [];
  return {
    origin,
    start,
    integration: { branch, tip: start },
    target: name && tip ? { branch: name, tip } : null,
    own,
  };
}
