import { repo } from 'enbanc';

/** The subject of a review snapshot. Keep the pattern narrow: a commit that matches is folded away without a question. */
export const SNAPSHOT_SUBJECT = /^wip: review snapshot\b/i;

export interface Commit {
  sha: string;
  /** Its first parent. */
  parent: string | null;
  subject: string;
}

/** From `start` to HEAD along first parents, the oldest first. */
export async function commitsSince(root: string, start: string | null): Promise<Commit[]> {
  const git = new repo.Git(root);
  if ((await repo.findCommit(git, 'HEAD')) === null) return [];
  const options = ['-z', '--first-parent', '--reverse', '--no-show-signature', '--format=%H%n%P%n%s'];
  const entries = await git.text(['log', ...options, start ? `${start}..HEAD` : 'HEAD', '--']);
  return entries
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [sha = '', parents = '', subject = ''] = entry.split('\n');
      return { sha, parent: parents.split(' ')[0] || null, subject };
    });
}

export function isSnapshot({ subject }: Commit): boolean {
  return SNAPSHOT_SUBJECT.test(subject);
}

/** The commits from the first snapshot on. */
export function fromFirstSnapshot(commits: Commit[]): Commit[] {
  const first = commits.findIndex(isSnapshot);
  return first === -1 ? [] : commits.slice(first);
}

export function commitLine({ sha, subject }: Commit): string {
  return `${sha.slice(0, 7)} ${subject}`;
}

/**
 * Takes the snapshots that lie beneath other commits out of the branch. Those commits keep their files, authors and
 * messages, so no file changes. The branch moves once, and its reflog keeps the old commits.
 */
export async function dropSnapshots(root: string, start: string | null): Promise<void> {
  const git = new repo.Git(root);
  const commits = fromFirstSnapshot(await commitsSince(root, start));
  const head = commits.at(-1);
  if (!head || isSnapshot(head)) return;
  let tip = commits[0]?.parent ?? null;
  for (const { sha } of commits.filter((commit) => !isSnapshot(commit))) tip = await copyOnto(git, sha, tip);
  await git.text(['update-ref', '-m', 'enbanc: fold review snapshots', 'HEAD', tip ?? head.sha, head.sha]);
}

async function copyOnto(git: repo.Git, sha: string, parent: string | null): Promise<string> {
  const format = '--format=%T%x00%P%x00%an%x00%ae%x00%aI%x00%B';
  const fields = await git.text(['log', '-1', '--no-show-signature', '--encoding=UTF-8', format, sha, '--']);
  const [tree = '', parents = '', name = '', email = '', date = '', message = ''] = fields.split('\0');
  const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
  const isSigned = /^gpgsig/m.test((await git.text(['cat-file', 'commit', sha])).split('\n\n', 1).join(''));
  const newParents = [...(parent ? [parent] : []), ...parents.split(' ').slice(1)];
  return repo.writeCommit(git, tree, newParents, message, { isSigned, author });
}
