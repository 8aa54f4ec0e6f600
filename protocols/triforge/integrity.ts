import { join } from 'node:path';
import { repo, type World } from 'enbanc';
import { copyGitFiles } from './git/git-files.ts';
import { findBreaches, undoBreaches, type Watch } from './git/integrity.ts';
import type { Branch, Branches, Sprint } from './sprint.ts';

/**
 * Goes on only once the repository is as the supervisor left it. Git cannot tell an agent's doing from the user's,
 * so it is the operator who says whether a change is undone.
 */
export async function guardIntegrity(sprint: Sprint, name: string): Promise<void> {
  const { run } = sprint;
  for (let round = 1; ; round++) {
    const key = `${name}/integrity/${round}`;
    const { breaches, target } = await run.step(key, async (world) => ({
      target: await asItIs(sprint.branches.target, world),
      breaches: await findBreaches(watchOf(sprint, world)),
    }));
    if (breaches.length === 0) {
      // What the user has committed there may be merged in later, and must not look like the sprint's work then.
      sprint.branches.target = target;
      return;
    }

    const changes = breaches.map(({ text }) => text);
    const canStay = breaches.some(({ kind }) => kind !== 'head');
    const { choice } = await run.ask(`${key}/question`, {
      kind: 'integrity',
      text: `The repository was changed behind the supervisor’s back: ${changes.join('; ')}.`,
      detail: 'Nothing is merged or promoted until you answer.',
      choices: [
        { id: 'undo', label: 'Undo it (what that replaces is kept)' },
        ...(canStay ? [{ id: 'keep', label: 'It was meant: keep it' }] : []),
      ],
    });
    if (choice === 'keep') {
      // A copy, since the sprint goes on changing it, and a later pass reads the result again.
      sprint.branches = structuredClone(
        await run.step(`${key}/kept`, (world) => rebase(sprint.branches, world)),
      );
      continue;
    }
    await run.step(`${key}/undone`, async (world) => {
      const notes = await undoBreaches(watchOf(sprint, world), breaches);
      world.warn([`Asked to undo: ${changes.join('; ')}`, ...notes].join('. '));
    });
  }
}

/** Takes the config and the hooks, as they are now, for how they should be. */
export function rememberGitFiles(world: World): Promise<void> {
  return copyGitFiles(world.root, gitFilesOf(world));
}

/** For every step that commits: a resume may come long after the last check. Returns the branch's tip. */
export async function requireIntegrationBranch({ branches }: Sprint, world: World): Promise<string> {
  const { branch } = branches.integration;
  const position = await world.position();
  if (position.branch === branch && position.head) return position.head;
  throw new Error(
    `The checkout has left the integration branch. Run \`git switch ${branch}\`, then try again.`,
  );
}

function watchOf({ run, branches }: Sprint, world: World): Watch {
  const { integration, target, start } = branches;
  const withheld = [
    integration.tip,
    `--glob=refs/enbanc/${run.id}/worktree-*`,
    `--branches=enbanc/${run.id}--*`,
    `^${start}`,
  ];
  return { root: world.root, runId: run.id, gitFiles: gitFilesOf(world), integration, target, withheld };
}

async function rebase(branches: Branches, world: World): Promise<Branches> {
  await rememberGitFiles(world);
  return {
    ...branches,
    integration: (await asItIs(branches.integration, world)) ?? branches.integration,
    target: await asItIs(branches.target, world),
  };
}

/** Null for a branch that is gone. */
async function asItIs(known: Branch | null, { root }: World): Promise<Branch | null> {
  const tip = known && (await repo.tipOf(new repo.Git(root), known.branch));
  return known && tip ? { branch: known.branch, tip } : null;
}

function gitFilesOf({ records }: World): string {
  return join(records, 'git-files');
}
