import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { GitPosition } from '../../engine/vocabulary.ts';
import { Git } from './git.ts';

/** Where the user's HEAD, branch and stash stand. Enbanc never moves them, but an agent can. */
export async function readPosition(root: string): Promise<GitPosition> {
  const git = new Git(root);
  // A pattern, unlike a name, may match nothing.
  const all = ['rev-parse', 'HEAD', '--glob=refs/stas[h]', '--abbrev-ref=loose', 'HEAD', '--'];
  const { ok, output, complaint } = await git.attempt(all);
  const [, head, stash = null, name] = /^(\w+)\n(?:(\w+)\n)?(.+)\n--\n$/.exec(output.toString()) ?? [];
  if (!ok || complaint !== '' || !head || !name) return readEachPart(git);
  return { head, branch: name === 'HEAD' ? null : name, stash };
}

/** For a branch with no commit, and for names that git finds ambiguous. */
async function readEachPart(git: Git): Promise<GitPosition> {
  const read = async (...args: string[]): Promise<string | null> => {
    const { ok, output } = await git.attempt(args);
    return ok ? output.toString().trim() : null;
  };
  const [head, branch, stash] = await Promise.all([
    read('rev-parse', '--quiet', '--verify', 'HEAD'),
    read('symbolic-ref', '--quiet', '--short', 'HEAD'),
    read('rev-parse', '--quiet', '--verify', 'refs/stash'),
  ]);
  return { head, branch, stash };
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** The git command that is under way in a checkout, and into which a commit would fall. */
export async function findOperation(root: string): Promise<string | null> {
  const gitFolder = dirname(await new Git(root).path('HEAD'));
  return Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitFolder, marker)))?.[1] ?? null;
}
