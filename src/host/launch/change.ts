import { UsageError } from '../../base/errors.ts';
import { listed } from '../../base/quantities.ts';
import type { Change } from '../../engine/plan.ts';
import { Git } from '../../workspace/git/git.ts';
import { contains, emptyTree, findCommit } from '../../workspace/git/history.ts';
import { readPosition } from '../../workspace/git/position.ts';
import { uncommittedPaths } from '../../workspace/git/uncommitted.ts';

/** Which change to review. With none of these, all that differs from the default branch. */
export interface ChangeFlags {
  base?: string;
  staged?: boolean;
  commit?: string;
}

/** How the task of a review begins when the user has given none. */
export const STOCK_TASK = 'Review the change in ';
const MOST_MESSAGES = 20;
const LONGEST_MESSAGES = 8000;
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

/** Finds the two ends of a change, and refuses an empty one. It writes nothing. */
export async function findChange(root: string, flags: ChangeFlags): Promise<Change> {
  const git = new Git(root);
  const change = flags.commit === undefined ? await workInCheckout(git, flags) : await oneCommit(git, flags);
  await requireDifference(root, change);
  return change;
}

export async function requireDifference(root: string, { base, head }: Change): Promise<void> {
  const git = new Git(root);
  const from = base.commit ?? (await emptyTree(git));
  const differs = async (...args: string[]): Promise<boolean> => (await git.text([...args, '--'])) !== '';
  const tip = head.of === 'commit' ? head.commit : await findCommit(git, 'HEAD');
  const hasChange =
    head.of === 'index'
      ? await differs('diff-index', '--cached', '--name-only', '--ita-invisible-in-index', from)
      : (tip !== null && (await differs('diff-tree', '--name-only', from, tip))) ||
        (head.of === 'files' && (await hasUncommitted(git)));
  if (hasChange) return;
  // A clone of one branch takes that branch for the default one.
  if (head.of === 'files' && (await isShallow(git))) throw shallow('the history that would show a change');
  const next =
    head.of === 'index'
      ? 'Stage it with `git add`.'
      : 'Choose another change with --base REF or --commit REV.';
  throw new UsageError(
    `There is nothing to review: no file differs between ${base.label} and ${head.label}. ${next}`,
  );
}

/** An author works on the files on disk, so those must be the ones that were reviewed. */
export async function requireCheckedOut(root: string, { head }: Change): Promise<void> {
  if (head.of === 'files') return;
  const git = new Git(root);
  const isThere = head.of !== 'commit' || head.commit === (await findCommit(git, 'HEAD'));
  const status = await git.records(['status', '--porcelain', '-z', '--no-renames']);
  const others = status
    .filter((entry) => head.of === 'commit' || entry[1] !== ' ')
    .map((entry) => entry.slice(3));
  if (isThere && others.length === 0) return;
  const next = isThere ? `Commit or stash ${listed(others)} first.` : 'Check it out first.';
  throw new UsageError(`An author works on your files, and those are not ${head.label}. ${next}`);
}

/** What the judges are told that a change is for, where the user has not said. */
export async function stockTask(root: string, { name, base, head }: Change): Promise<string> {
  const tip = head.of === 'commit' ? head.commit : 'HEAD';
  const range = base.commit ? `${base.commit}..${tip}` : tip;
  const log = [
    'log',
    '--no-merges',
    '--no-show-signature',
    '--reverse',
    `--max-count=${MOST_MESSAGES}`,
    '--format=%B',
  ];
  const messages = (await new Git(root).attempt([...log, range, '--'])).output.toString().trim();
  const claims = messages && `\n\nIts commit messages:\n\n${messages}`;
  return `${STOCK_TASK}${name}.${claims.slice(0, LONGEST_MESSAGES)}`;
}

async function workInCheckout(git: Git, { base, staged }: ChangeFlags): Promise<Change> {
  const { head, branch } = await readPosition(git.folder);
  const conflicts = await git.records(['ls-files', '--unmerged', '-z']);
  if (conflicts.length > 0) {
    const paths = [...new Set(conflicts.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
    throw new UsageError(`${listed(paths)} still has conflicts. Settle them, then review.`);
  }
  const name = `${staged ? 'what is staged on ' : ''}${branch ? `the branch ${branch}` : 'a detached HEAD'}`;
  const end = staged
    ? ({ of: 'index', label: 'the index' } as const)
    : ({ of: 'files', label: 'your files' } as const);
  if (head === null) return { name, base: { commit: null, label: 'an empty repository' }, head: end };
  const against = base ?? (staged ? 'HEAD' : await defaultBase(git, head, branch));
  return { name, base: await mergeBase(git, against, head), head: end };
}

async function oneCommit(git: Git, { commit: name = '', base }: ChangeFlags): Promise<Change> {
  const commit = await requireCommit(git, name, '--commit');
  const head = { of: 'commit', commit, label: commit.slice(0, 7) } as const;
  const change = { name: `the commit ${head.label}`, head };
  if (base !== undefined) return { ...change, base: await mergeBase(git, base, commit) };
  // A shallow clone hides its oldest commits' parents from all but the commit's own text.
  const parent = /^parent (\w+)/m.exec(
    (await git.text(['cat-file', 'commit', commit])).split('\n\n', 1).join(''),
  )?.[1];
  if (parent === undefined) return { ...change, base: { commit: null, label: 'an empty repository' } };
  if (!(await findCommit(git, parent))) throw shallow(`the parent of ${head.label}`);
  return { ...change, base: { commit: parent, label: `its parent (${parent.slice(0, 7)})` } };
}

/** Of the default branch and its remote's copy, the one from which HEAD has forked last. On that branch itself, the remote's. */
async function defaultBase(git: Git, head: string, branch: string | null): Promise<string> {
  const refs = (
    await git.text(['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes'])
  )
    .split('\n')
    .map((line) => line.split(' '));
  const named = refs.flatMap(([, target = '']) => /^refs\/remotes\/[^/]+\/(.+)/.exec(target)?.[1] ?? []);
  const nameOf = (ref = ''): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
  const main = [...named, ...USUAL_DEFAULTS].find((name) => refs.some(([ref]) => nameOf(ref) === name));
  const others = refs.flatMap(([ref = '']) => (ref === `refs/heads/${branch}` ? [] : ref));
  if (main === undefined && others.some((ref) => nameOf(ref) !== branch)) {
    throw new UsageError(
      'The default branch cannot be told. Name the branch that the change is for with --base.',
    );
  }

  let best: { ref: string; fork: string } | null = null;
  const candidates = others.filter((ref) => nameOf(ref) === (main ?? branch));
  for (const ref of candidates) {
    const { ok, output } = await git.attempt(['merge-base', ref, head]);
    const fork = output.toString().trim();
    if (ok && (!best || (fork !== best.fork && (await contains(git, fork, best.fork))))) best = { ref, fork };
  }
  return (best?.ref ?? candidates[0] ?? 'HEAD').replace(/^refs\/(heads|remotes)\//, '');
}

async function mergeBase(git: Git, name: string, head: string): Promise<Change['base']> {
  const { ok, output } = await git.attempt(['merge-base', await requireCommit(git, name, '--base'), head]);
  const commit = output.toString().trim();
  if (ok) return { commit, label: `${name} (${commit.slice(0, 7)})` };
  if (await isShallow(git)) throw shallow(`the merge base with ${name}`);
  throw new UsageError(`The change shares no commit with ${name}. Name another with --base.`);
}

async function requireCommit(git: Git, name: string, flag: string): Promise<string> {
  const commit = name.startsWith('-') ? null : await findCommit(git, name);
  if (commit) return commit;
  throw new UsageError(`${flag}: "${name}" names no commit here. Check its spelling, or fetch it first.`);
}

/** A file that is modified on one side only settles it. Other states may cancel out, and git hides some edits. */
async function hasUncommitted(git: Git): Promise<boolean> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules=dirty'];
  const status = await git.records(['status', ...options]);
  return status.some((entry) => /^( M|M )/.test(entry)) || (await uncommittedPaths(git.folder)).length > 0;
}

async function isShallow(git: Git): Promise<boolean> {
  return (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}

function shallow(what: string): UsageError {
  return new UsageError(
    `This is a shallow clone, and it lacks ${what}. Get the history with \`git fetch --unshallow\`.`,
  );
}
