import { WorkspaceError } from './error.ts';
import { Git } from './git.ts';
import { joinRecords } from './path-bytes.ts';
import { withIndex } from './store.ts';
import { findCommit, treeOf, treeToCommit, writeCommit } from './worktree/commits.ts';
import { withScratchStore } from './worktree/scratch.ts';

export interface CommitRequest {
  message: string;
  /** Unique to the step, such as the run's id and the step's key. By it a second try finds the first one's commit. */
  id: string;
  /** Which paths, from the root, the commit may change. By default, all. */
  includes?(path: string): boolean;
}

export type Squashed = { commit: string } | { conflicts: string[] } | { empty: true };

const TRAILER = 'Enbanc-Step';
/** A step that was cut off runs again before much else can have been committed. */
const COMMITS_SEARCHED = 200;

/**
 * Commits the checkout's files on its HEAD, and returns the commit; null when there is nothing to commit. Changes to
 * other paths stay as they are, staged or not. `parent` folds the commits since that one into the new one; null, all.
 */
export async function commitPaths(
  root: string,
  { message, id, includes = () => true, parent }: CommitRequest & { parent?: string | null },
): Promise<string | null> {
  const git = new Git(root);
  let commit = await findStep(git, id);
  if (commit === null) {
    const head = await findCommit(git, 'HEAD');
    const tree = await treeWith(git, head ?? (await emptyTree(git)), await treeToCommit(root), includes);
    const onto = parent === undefined ? head : parent;
    if (onto === head && tree === (head ? await treeOf(git, head) : await emptyTree(git))) return null;
    commit = await writeCommit(git, tree, onto ? [onto] : [], signed(message, id));
    await git.text(['update-ref', '-m', 'enbanc: commit', 'HEAD', commit, head ?? '']);
  }
  const staged = await git.records([
    'diff-index',
    '--cached',
    '-z',
    '--name-only',
    '--no-renames',
    'HEAD',
    '--',
  ]);
  const paths = staged.filter(includes);
  if (paths.length > 0) {
    const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul'];
    await git.text(['--literal-pathspecs', 'reset', '--quiet', ...fromInput], { input: joinRecords(paths) });
  }
  return commit;
}

/**
 * Lands what `commit` changed since `base` as one commit on the checkout's HEAD. A conflict changes nothing, and
 * neither does an uncommitted file that is in the way, which throws.
 */
export async function squashOnto(
  root: string,
  { base, commit, message, id, includes = () => true }: CommitRequest & { base: string; commit: string },
): Promise<Squashed> {
  const git = new Git(root);
  const earlier = await findStep(git, id);
  if (earlier) return { commit: earlier };
  const head = await findCommit(git, 'HEAD');
  if (head === null) throw new WorkspaceError(`${root} has no commit to build on. Make one, then try again.`);

  const theirs = await treeWith(git, base, commit, includes);
  const tree = await merged(git, base, head, theirs);
  if (tree === null) {
    const ours = new Set(await changedPaths(git, base, head));
    return { conflicts: (await changedPaths(git, base, theirs)).filter((path) => ours.has(path)) };
  }
  if (tree === (await treeOf(git, head))) return { empty: true };

  const squash = await writeCommit(git, tree, [head], signed(message, id));
  // The files move before the branch, so that a try which is cut off between the two can be repeated.
  await git.attempt(['update-index', '-q', '--refresh']);
  await git.text(['read-tree', '-m', '-u', head, squash]);
  await git.text(['update-ref', '-m', 'enbanc: squash', 'HEAD', squash, head]);
  return { commit: squash };
}

/** The paths at which the checkout's files, untracked ones too, differ from its HEAD. */
export async function uncommittedPaths(root: string): Promise<string[]> {
  const git = new Git(root);
  const head = (await findCommit(git, 'HEAD')) ?? (await emptyTree(git));
  return changedPaths(git, head, await treeToCommit(root));
}

export function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return git.records(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]);
}

async function findStep(git: Git, id: string): Promise<string | null> {
  const format = `--format=%H %(trailers:key=${TRAILER},valueonly,separator=%x20)`;
  const { output } = await git.attempt([
    'log',
    `--max-count=${COMMITS_SEARCHED}`,
    '--no-show-signature',
    format,
  ]);
  const lines = output.toString().split('\n');
  return lines.find((line) => line.slice(line.indexOf(' ') + 1) === id)?.split(' ')[0] ?? null;
}

function signed(message: string, id: string): string {
  return `${message.trim()}\n\n${TRAILER}: ${id}`;
}

/** The tree of `from`, with the included paths as they are in `to`. */
async function treeWith(
  git: Git,
  from: string,
  to: string,
  includes: (path: string) => boolean,
): Promise<string> {
  const records = await git.records(['diff-tree', '-r', '-z', '--raw', '--no-renames', from, to]);
  const entries: string[] = [];
  for (let place = 0; place < records.length; place += 2) {
    const [header = '', path = ''] = records.slice(place, place + 2);
    const [, mode, , object] = header.split(' ');
    if (includes(path)) entries.push(`${mode} ${object}\t${path}`);
  }
  return onIndexOf(git, from, async (scratch) => {
    await scratch.text(['update-index', '-z', '--index-info'], { input: joinRecords(entries) });
    return scratch.text(['write-tree']);
  });
}

/** A three-way merge that touches no file. Null on a conflict. */
async function merged(git: Git, base: string, ours: string, theirs: string): Promise<string | null> {
  const patch = await git.bytes([
    'diff-tree',
    '-p',
    '--binary',
    '--full-index',
    '--no-renames',
    base,
    theirs,
  ]);
  if (patch.length === 0) return treeOf(git, ours);
  return onIndexOf(git, ours, async (scratch) => {
    const { ok } = await scratch.attempt(['apply', '--cached', '--3way', '--whitespace=nowarn'], {
      input: patch,
    });
    return ok ? scratch.text(['write-tree']) : null;
  });
}

function onIndexOf<Result>(git: Git, tree: string, job: (scratch: Git) => Promise<Result>): Promise<Result> {
  return withScratchStore(git.folder, (store) =>
    withIndex(store, async (_, index) => {
      const scratch = new Git(git.folder, { GIT_INDEX_FILE: index }, ['core.splitIndex=false']);
      await scratch.text(['read-tree', tree]);
      return job(scratch);
    }),
  );
}

function emptyTree(git: Git): Promise<string> {
  return git.text(['mktree']);
}
