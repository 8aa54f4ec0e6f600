import type { GitPosition } from '../../engine/vocabulary.ts';
import { findDefaultBranch } from './branches.ts';
import { Git } from './git.ts';

/** What the reflog says when a commit is made in this checkout, as opposed to moved to. */
const MADE_HERE =
  /^(commit|cherry-pick|revert|am|enbanc: (?!moving)|(rebase|pull)[^:]*\((pick|continue|reword|squash|fixup|edit)\)|[^:]*: Merge made)/;

/**
 * The latest commits that a pull, a merge or a rebase has brought in from a remote or from the default branch, each
 * with the commit at which it forks from the start. What was committed in this checkout is never among them,
 * whichever branch or remote has it by now.
 */
export async function findUpstream(
  root: string,
  start: Pick<GitPosition, 'head' | 'branch'>,
  now: Pick<GitPosition, 'head' | 'branch'>,
  reflogAtStart: string | undefined,
): Promise<{ commit: string; fork: string }[]> {
  if (start.head === null || now.head === null || now.head === start.head) return [];
  const git = new Git(root);
  const main = await findDefaultBranch(root);
  const others = [
    '--remotes',
    ...(main && main !== start.branch && main !== now.branch ? [`refs/heads/${main}`] : []),
  ];
  const lines = async (...args: string[]): Promise<string[]> =>
    (await git.text([...args, '--'])).split('\n').filter(Boolean);
  const incoming = [now.head, `^${start.head}`];

  const own = new Set(await lines('rev-list', ...incoming, '--not', ...others));
  const reflog = await readReflog(git);
  // Without a reflog, a commit that the author has pushed looks like anyone's.
  if (reflog === '') return [];
  const [sinceStart = ''] = reflogAtStart ? reflog.split(reflogAtStart) : [reflog];
  for (const entry of sinceStart.split('\n')) {
    const [, commit = '', action = ''] = /^(\w+) \S+ (.*)$/.exec(entry) ?? [];
    if (MADE_HERE.test(action)) own.add(commit);
  }

  const tips = new Set<string>();
  for (const line of await lines('rev-list', '--parents', '--topo-order', '--reverse', ...incoming)) {
    const [commit = '', ...parents] = line.split(' ');
    if (own.has(commit) || parents.some((parent) => own.has(parent))) {
      own.add(commit);
      continue;
    }
    for (const parent of parents) tips.delete(parent);
    tips.add(commit);
  }

  const found: { commit: string; fork: string }[] = [];
  for (const commit of tips) {
    const { ok, output } = await git.attempt([
      'merge-base',
      commit,
      start.head,
      ...found.map((each) => each.commit),
    ]);
    if (ok) found.push({ commit, fork: output.toString().trim() });
  }
  return found;
}

/** HEAD's reflog, the latest entry first. A line has a commit, a time and an action. */
export async function readReflog(git: Git, most = -1): Promise<string> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const { output } = await git.attempt([
    'log',
    '--walk-reflogs',
    `--max-count=${most}`,
    ...format,
    'HEAD',
    '--',
  ]);
  return output.toString();
}
