import { type Run, repo, type World } from 'enbanc';
import { noteCheckOutput } from '../commits.ts';
import { rememberGitFiles } from '../integrity.ts';
import { REVIEW_FILES, SENTINEL, SPRINT_FILES } from '../ops/folder.ts';
import { findGuides, findLessons } from '../ops/lessons.ts';
import { archive, lastBranches, remove, write } from '../ops/records.ts';
import { lineupOf, nameOf, reviewerFor } from '../rules/pairing.ts';
import { settingsSchema } from '../settings.ts';
import { type Branches, newSprint, type Sprint } from '../sprint.ts';

/** Sets the sprint up. Its one question comes before anything is changed. */
export async function openSprint(run: Run): Promise<Sprint> {
  const maySelfReview = await allowSelfReview(run);
  // A step of its own, since the next one moves the checkout and may run twice.
  const origin = await run.step('origin', async (world) => (await world.position()).branch);
  const branches = await run.step('branches', (world) => enterIntegration(run, origin, world));
  const date = await run.step('date', () => new Date().toLocaleDateString('sv'));
  const sprint = newSprint(run, date, branches);
  await noteCheckOutput(run, sprint);

  const found = await run.step('lessons', ({ root }) => ({
    guides: findGuides(root, sprint.isRecord),
    lessons: findLessons(root, sprint.settings.folder, run.task),
  }));
  await run.step('last-sprint', (world) => setAsideLastSprint(sprint, world));
  return Object.assign(sprint, found, { maySelfReview });
}

async function allowSelfReview(run: Run): Promise<boolean> {
  const { builder, documenter, reviewer, others } = await run.step('lineup', lineupOf);
  const alone = [...builder.players, ...documenter.players].find(
    (player) => !reviewerFor([player], reviewer, others),
  );
  if (!alone) return false;

  const name = nameOf(alone);
  await run.ask(
    `Only ${name} is there to review what ${name} builds. May a fresh conversation of it do so?`,
    { allow: 'Let a fresh conversation review' },
    {
      kind: 'self-review',
      detail:
        'Models go easy on their own work. For another reviewer, start again with --agent reviewer=AGENT[:MODEL].',
    },
  );
  await run.warn(
    `With the operator’s leave, the tasks of ${name} are reviewed by a fresh conversation of the same.`,
  );
  return true;
}

/** Puts the checkout on the integration branch. A run with `--worktree` has a branch of its own already. */
async function enterIntegration(run: Run, origin: string | null, world: World): Promise<Branches> {
  const { promotes } = settingsSchema.parse(run.settings);
  const branch = promotes || origin === null ? `enbanc/${run.id}` : origin;
  await requireSameCommit(new repo.Git(world.root), branch);
  const start = await repo.enterBranch(world.root, branch);
  await rememberGitFiles(world);

  const name = await repo.findDefaultBranch(world.root);
  const tip = name && (await repo.tipOf(new repo.Git(world.root), name));
  const earlier = lastBranches(world);
  return {
    // After an amendment, the checkout may still be where the last sprint put it.
    origin: earlier && origin === branch ? earlier.origin : origin,
    start,
    integration: { branch, tip: start },
    target: name && tip ? { branch: name, tip } : null,
    // In a repository that had no commit, the first one is the sprint's.
    own: earlier?.own ?? (run.base.position.head === null ? [start] : []),
  };
}

/** Entering a branch changes no file, so from any other commit it would look as if the branch's work had been undone. */
async function requireSameCommit(git: repo.Git, branch: string): Promise<void> {
  const tip = await repo.tipOf(git, branch);
  if (tip === null || tip === (await repo.findCommit(git, 'HEAD'))) return;
  throw new Error(
    `The sprint's earlier work is on ${branch}. Run \`git switch ${branch}\`, or delete that branch if you have merged it. Then try again.`,
  );
}

/** Someone may have added to the last sprint's files, so they are copied before this one writes its own. */
async function setAsideLastSprint(sprint: Sprint, world: World): Promise<void> {
  await archive(sprint, world, [...SPRINT_FILES, ...REVIEW_FILES], 'earlier-');
  await remove(sprint, world, [...REVIEW_FILES, SENTINEL, 'CONTRACTS.md']);
  await write(sprint, world, { '.gitignore': `/.gitignore\n/leases.toml\n/${SENTINEL}` });
}
