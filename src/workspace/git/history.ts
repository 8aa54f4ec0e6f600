import { RecentAnswers } from '../snapshots/recent-answers.ts';
import { type Git, OBJECT_ID } from './git.ts';
import { splitRecords } from './path-bytes.ts';

const TREES_KEPT = 32;
/** Of commits that were named by their id, since a name may move. */
const recentTrees = new RecentAnswers<string>(TREES_KEPT);

/** Null when the name leads to no commit. */
export async function findCommit(git: Git, name: string): Promise<string | null> {
  const { ok, output } = await git.attempt(['rev-parse', '--quiet', '--verify', `${name}^{commit}`]);
  return ok ? output.toString().trim() : null;
}

export function treeOf(git: Git, commit: string): Promise<string> {
  const ask = (): Promise<string> => git.text(['rev-parse', `${commit}^{tree}`]);
  return OBJECT_ID.test(commit) ? recentTrees.get(`${commit} ${git.folder}`, ask) : ask();
}

export function emptyTree(git: Git): Promise<string> {
  return git.text(['hash-object', '-t', 'tree', '--stdin']);
}

export async function contains(git: Git, commit: string, ancestor: string): Promise<boolean> {
  return (await git.attempt(['merge-base', '--is-ancestor', ancestor, commit])).ok;
}

/** A commit in the user's name where git knows it. No hook runs and no branch moves. */
export async function writeCommit(
  git: Git,
  tree: string,
  parents: string[],
  message: string,
  { isSigned = false, author = {} }: { isSigned?: boolean; author?: Record<string, string> } = {},
): Promise<string> {
  const signing = isSigned ? '--gpg-sign' : '--no-gpg-sign';
  const args = ['commit-tree', signing, ...parents.flatMap((parent) => ['-p', parent]), tree];
  return git.with({ ...(await identity(git)), ...author }).text(args, { input: `${message.trim()}\n` });
}

/** The variables that name a commit's author and committer, also where the user has told git no name. */
export async function identity(git: Git): Promise<Record<string, string>> {
  const pattern = String.raw`^(user|author|committer)\.(name|email)$`;
  const { output } = await git.attempt(['config', '--null', '--get-regexp', pattern]);
  const settings = new Map(splitRecords(output).map((record) => record.split('\n', 2) as [string, string]));
  const variables: Record<string, string> = {};
  for (const person of ['author', 'committer']) {
    for (const [field, fallback] of Object.entries({ name: 'Enbanc', email: 'enbanc@localhost' })) {
      const variable = `GIT_${person}_${field}`.toUpperCase();
      variables[variable] =
        process.env[variable] ||
        settings.get(`${person}.${field}`) ||
        settings.get(`user.${field}`) ||
        fallback;
    }
  }
  return variables;
}
