import { realpath } from 'node:fs/promises';
import { WorkspaceError } from '../error.ts';
import { removeFolder } from '../folders.ts';
import { Git } from '../git/git.ts';
import { destinationOf } from '../paths.ts';

/** What a repository knows of one of its worktrees, whether or not the folder is still there. */
export type Registration = { folder: string; head: string | null; isLocked: boolean };

/** Git in a worktree. Without its `.git` file, git would work on whatever repository lies above. */
export async function openWorktree(path: string): Promise<Git> {
  const questions = ['--show-cdup', '--path-format=absolute', '--git-dir', '--git-common-dir'];
  const { ok, output } = await new Git(path).attempt(['rev-parse', ...questions]);
  const [wayToRoot, own, common] = output.toString().split('\n');
  if (ok && wayToRoot === '' && own !== common) return new Git(await realpath(path));
  throw new WorkspaceError(
    `${path} is no longer a linked worktree. Its files are still there. ` +
      'Run `git worktree repair` in your checkout, then try again.',
  );
}

export async function findRegistration(repository: Git, path: string): Promise<Registration | null> {
  const folder = await destinationOf(path);
  const listing = await repository.text(['worktree', 'list', '--porcelain']);
  const entry = listing.split('\n\n').find((lines) => lines.startsWith(`worktree ${folder}\n`));
  if (entry === undefined) return null;
  const head = /^HEAD (?!0+$)(\w+)$/m.exec(entry)?.[1] ?? null;
  return { folder, head, isLocked: /^locked/m.test(entry) };
}

/** The folder in which a branch is checked out, if there is one. */
export async function checkedOutAt(repository: Git, branch: string): Promise<string | null> {
  return (
    (await repository.text(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])) || null
  );
}

/** Removes a worktree whatever it holds. `git worktree prune` would also forget the user's, on an absent disk. */
export async function removeWorktree(repository: Git, path: string): Promise<void> {
  const registration = await findRegistration(repository, path);
  await removeFolder(path);
  // Git locks a worktree while it makes it, and a kill leaves that lock behind.
  if (registration) await repository.text(['worktree', 'remove', '--force', '--force', registration.folder]);
}
