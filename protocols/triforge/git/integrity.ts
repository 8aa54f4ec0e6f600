import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { repo } from 'enbanc';
import { changedGitFiles, restoreGitFiles } from './git-files.ts';

/** How the supervisor left a repository. Other branches, tags, the stash and other worktrees are the user's affair. */
export type Watch = {
  root: string;
  runId: string;
  /** A folder made by `copyGitFiles`. */
  gitFiles: string;
  /** The checkout is on it, and it only moves forward. */
  integration: { branch: string; tip: string };
  /** It may gain the user's commits, but none that `withheld` lists, in the words of `git rev-list`. */
  target: { branch: string; tip: string } | null;
  withheld: string[];
};

export type Breach = { text: string } & (
  | { kind: 'file'; name: string }
  | { kind: 'branch'; branch: string; tip: string }
  | { kind: 'head'; branch: string }
);

export async function findBreaches(watch: Watch): Promise<Breach[]> {
  const { root, integration, target } = watch;
  const git = new repo.Git(root);
  const breaches: Breach[] = (await changedGitFiles(root, watch.gitFiles)).map(({ name, keys }) => ({
    kind: 'file',
    name,
    text: `.git/${name} has changed${keys.length > 0 ? ` (${keys.join(', ')})` : ''}`,
  }));

  const branches = [
    { ...integration, withheld: [] },
    ...(target ? [{ ...target, withheld: watch.withheld }] : []),
  ];
  for (const { branch, tip, withheld } of branches) {
    const fate = await fateOf(git, branch, tip, withheld);
    if (fate) breaches.push({ kind: 'branch', branch, tip, text: `${branch} ${fate}` });
  }
  const { branch } = await repo.readPosition(root);
  if (branch !== integration.branch) {
    const text = `the checkout is on ${branch ?? 'no branch'}, and not on ${integration.branch}`;
    breaches.push({ kind: 'head', branch: integration.branch, text });
  }
  return breaches;
}

/** Undoes what git lets it undo without losing anything. Returns a line for each thing that was kept or refused. */
export async function undoBreaches(watch: Watch, breaches: Breach[]): Promise<string[]> {
  const git = new repo.Git(watch.root);
  const notes: string[] = [];
  const names = breaches.flatMap((breach) => (breach.kind === 'file' ? breach.name : []));
  if (names.length > 0) {
    notes.push(
      `The config and hooks as they were found: ${await restoreGitFiles(git.folder, watch.gitFiles, names)}`,
    );
  }
  for (const breach of breaches) {
    try {
      if (breach.kind === 'branch') notes.push(...(await putBack(git, watch.runId, breach)));
      if (breach.kind === 'head') {
        notes.push(...(await keep(git, watch.runId, 'HEAD')));
        await git.text(['checkout', '--quiet', '--no-overwrite-ignore', breach.branch, '--']);
      }
    } catch (error) {
      notes.push((error as Error).message);
    }
  }
  return notes;
}

/** Mends a worktree whose `.git` no longer leads to the repository. Returns whether it had to. */
export async function relink(root: string, folder: string): Promise<boolean> {
  if (await repo.openWorktree(folder).catch(() => null)) return false;
  await mkdir(folder, { recursive: true });
  await new repo.Git(root).attempt(['worktree', 'repair']);
  return true;
}

async function fateOf(
  git: repo.Git,
  branch: string,
  tip: string,
  withheld: string[],
): Promise<string | null> {
  const now = await repo.tipOf(git, branch);
  if (now === tip) return null;
  if (now === null) return 'has been deleted';
  if (!(await repo.contains(git, now, tip))) return `has lost the commit ${tip.slice(0, 12)}`;
  if (withheld.length === 0) return null;
  const count = (...more: string[]): Promise<string> =>
    git.text(['rev-list', '--count', '--ignore-missing', ...withheld, ...more, '--']);
  return (await count(`^${now}`)) === (await count(`^${tip}`)) ? null : 'has work that was not promoted';
}

async function putBack(
  git: repo.Git,
  runId: string,
  { branch, tip }: { branch: string; tip: string },
): Promise<string[]> {
  const ref = `refs/heads/${branch}`;
  const notes = await keep(git, runId, ref);
  const holder = await repo.checkedOutAt(git, branch);
  // `--keep` refuses where it would overwrite a change that is in no commit.
  if (holder === null) await git.text(['update-ref', '-m', 'enbanc: undo', ref, tip]);
  else await new repo.Git(holder).text(['reset', '--quiet', '--keep', tip]);
  return notes;
}

async function keep(git: repo.Git, runId: string, name: string): Promise<string[]> {
  const ref = `refs/enbanc/${runId}/before-undo-${randomBytes(4).toString('hex')}`;
  const { ok } = await git.attempt(['update-ref', ref, name, '']);
  return ok ? [`${name} as it was found: ${ref}`] : [];
}
