import type { GitPosition } from '../engine/vocabulary.ts';
import { Git } from './git.ts';

/** Where the user's HEAD, branch and stash stand. Enbanc never moves them, but an agent can. */
export async function readPosition(root: string): Promise<GitPosition> {
  const git = new Git(root);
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
