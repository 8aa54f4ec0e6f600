import { join } from 'node:path';
import type { Run, World } from 'enbanc';
import { copyGitFiles } from './git/files.ts';
import { type Expected, inspectRepository, undoBreaches } from './git/integrity.ts';
import type { Branches, Sprint } from './sprint.ts';

/**
 * Returns once the repository is as the supervisor left it. Git cannot tell an agent's change from the user's,
 * so the operator says whether a change is undone.
 */
export async function guardIntegrity(round: Run, sprint: Sprint): Promise<void> {
  for (;;) {
    const { breaches, target } = await round.step('integrity', (world) =>
      inspectRepository(expectedOf(sprint, world)),
    );
    if (breaches.length === 0) {
      // The user's new commits on the default branch may be merged in later, and must not count as the sprint's then.
      sprint.branches.target = target;
      return;
    }

    const changes = breaches.map(({ text }) => text).join('; ');
    const undo = 'Undo it (what that replaces is kept)';
    const canStay = breaches.some(({ kind }) => kind !== 'head');
    const { choice } = await round.ask<string>(
      `The repository was changed behind the supervisor’s back: ${changes}.`,
      canStay ? { undo, keep: 'It was meant: keep it' } : { undo },
      { kind: 'integrity', detail: 'Nothing is merged or promoted until you answer.' },
    );
    if (choice === 'keep') {
      sprint.branches = await round.step('keep-changes', (world) => acceptChanges(sprint, world));
    } else {
      await round.step('undo-changes', async (world) => {
        const notes = await undoBreaches(expectedOf(sprint, world), breaches);
        world.warn([`Asked to undo: ${changes}`, ...notes].join('. '));
      });
    }
  }
}

/** Saves git's config and hooks as they are now, for later checks to compare with. */
export function rememberGitFiles(world: World): Promise<void> {
  return copyGitFiles(world.root, gitFilesOf(world));
}

async function acceptChanges(sprint: Sprint, world: World): Promise<Branches> {
  await rememberGitFiles(world);
  const { integration, target } = await inspectRepository(expectedOf(sprint, world));
  return { ...sprint.branches, integration: integration ?? sprint.branches.integration, target };
}

function expectedOf({ run, branches }: Sprint, world: World): Expected {
  const { integration, target, start } = branches;
  const withheld = [
    integration.tip,
    `--glob=refs/enbanc/${run.id}/worktree-*`,
    `--branches=enbanc/${run.id}--*`,
    `^${start}`,
  ];
  return { root: world.root, runId: run.id, gitFiles: gitFilesOf(world), integration, target, withheld };
}

function gitFilesOf({ records }: World): string {
  return join(records, 'git-files');
}
