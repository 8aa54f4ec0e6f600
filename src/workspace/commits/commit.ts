import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { shellWord } from '../../base/shell-word.ts';
import type { CheckResult } from '../../engine/evidence-vocabulary.ts';
import { Git } from '../git/git.ts';
import { emptyTree, findCommit, identity, treeOf, writeCommit } from '../git/history.ts';
import { joinRecords } from '../git/path-bytes.ts';
import { changedPaths } from '../snapshots/changes.ts';
import type { Checkout } from '../snapshots/checkout.ts';
import { commitText } from './message.ts';
import { type Work, withWorkStaged } from './work.ts';

export interface CommitPlan {
  work: Pick<Work, 'whole' | 'parts'> | 'index';
  message: string;
  /** Unique to the step. By it a second try finds the first one's commit. The operator's own commit has none. */
  id?: string;
  /** Folds the commits since this one into the new one; null, all of them. */
  parent?: string | null;
  /** Runs `git commit`, with the user's hooks and signing. It writes in `scratch`. Without it the commit is an interim one, with neither. */
  runCommit?: (
    line: string,
    variables: Record<string, string>,
    scratch: string,
  ) => Promise<Omit<CheckResult, 'command'>>;
}

export type CommitResult =
  /** `commit` is null when there was nothing to commit. `rewritten` are the paths that a hook changed in it. */
  | { kind: 'committed'; commit: string | null; rewritten: string[] }
  /** `hook` is null when git itself failed, as when it cannot sign. */
  | { kind: 'refused'; hook: string | null; result: Omit<CheckResult, 'command'> };

export const TRAILER = 'Enbanc-Step';
/** A step that was cut off runs again before much else can have been committed. */
const COMMITS_SEARCHED = 200;

const traceSchema = z.object({
  event: z.string(),
  sid: z.string(),
  child_id: z.number().optional(),
  hook_name: z.string().optional(),
  code: z.number().optional(),
});

/** Commits work on a checkout's HEAD. Changes to other paths stay as they are, staged or not. */
export function commitWork(checkout: Checkout, plan: CommitPlan): Promise<CommitResult> {
  const user = new Git(checkout.root);
  const text = commitText(plan.message);
  const message = `${plan.id ? withStep(text, plan.id) : text}\n`;
  return withWorkStaged(checkout, plan.work, async (git, index) => {
    const head = await findCommit(user, 'HEAD');
    const parent = plan.parent === undefined ? head : plan.parent;
    const tree = await git.text(['write-tree']);
    const treeAt = (commit: string | null): Promise<string> =>
      commit ? treeOf(user, commit) : emptyTree(user);
    if (parent === head && tree === (await treeAt(head)))
      return { kind: 'committed', commit: null, rewritten: [] };

    if (plan.runCommit) {
      await moveHead(user, head, parent);
      const refusal = await commitWithHooks(user, index, message, plan.runCommit);
      if (refusal) {
        await moveHead(user, parent, head);
        return refusal;
      }
    } else {
      await moveHead(user, head, await writeCommit(user, tree, parent ? [parent] : [], message));
    }
    const commit = await user.text(['rev-parse', 'HEAD']);
    await updateUsersIndex(user, await treeAt(head), commit);
    return { kind: 'committed', commit, rewritten: await changedPaths(user, tree, commit) };
  });
}

/** The commit of a step's earlier try, which may have been cut off before it brought the index up to date. */
export async function findEarlierTry(root: string, id: string): Promise<string | null> {
  const git = new Git(root);
  const format = `--format=%H%x00%P%x00%(trailers:key=${TRAILER},valueonly,separator=%x20)`;
  const { output } = await git.attempt([
    'log',
    `--max-count=${COMMITS_SEARCHED}`,
    '--no-show-signature',
    format,
  ]);
  const commits = output.toString().split('\n');
  const [commit, parents] = commits.map((line) => line.split('\0')).find((fields) => fields[2] === id) ?? [];
  if (!commit) return null;
  await updateUsersIndex(git, parents?.split(' ')[0] || (await emptyTree(git)), commit);
  return commit;
}

/** Git reads trailers only in a message's last paragraph, so the step's joins any that are there. It stays the only step. */
function withStep(text: string, id: string): string {
  const last = text.split('\n\n').slice(1).at(-1) ?? '';
  const areTrailers = last.split('\n').every((line) => /^[a-z][a-z-]*: \S/i.test(line));
  const joins = areTrailers && !last.toLowerCase().includes(TRAILER.toLowerCase());
  return `${text}\n${joins ? '' : '\n'}${TRAILER}: ${id}`;
}

async function commitWithHooks(
  user: Git,
  index: string,
  message: string,
  runCommit: NonNullable<CommitPlan['runCommit']>,
): Promise<CommitResult | null> {
  const [messageFile, trace] = [join(dirname(index), 'message'), join(dirname(index), 'trace')];
  await writeFile(messageFile, message);
  const before = await findCommit(user, 'HEAD');
  const line = `git commit --quiet --allow-empty --cleanup=whitespace --file=${shellWord(messageFile)}`;
  const result = await runCommit(
    line,
    {
      ...(await identity(user)),
      GIT_INDEX_FILE: index,
      GIT_TRACE2_EVENT: trace,
    },
    dirname(index),
  );
  // A hook that runs after the commit may hang or fail, and cannot take it back.
  if ((await findCommit(user, 'HEAD')) !== before) return null;
  return { kind: 'refused', hook: failedHook(trace), result };
}

/** Git exits with 1 whichever hook refuses, and only its trace tells them apart. */
function failedHook(trace: string): string | null {
  const lines = existsSync(trace) ? readFileSync(trace, 'utf8').split('\n').slice(0, -1) : [];
  const events = lines.flatMap((line) => traceSchema.safeParse(JSON.parse(line)).data ?? []);
  const own = events.filter(({ sid }) => sid === events[0]?.sid);
  const failed = own.findLast(({ event, code }) => event === 'child_exit' && code !== 0);
  return (failed && own.find(({ child_id }) => child_id === failed.child_id)?.hook_name) ?? null;
}

async function moveHead(git: Git, from: string | null, to: string | null): Promise<void> {
  if (from === to) return;
  const move = to === null ? ['-d', 'HEAD'] : ['HEAD', to];
  await git.text(['update-ref', '-m', 'enbanc: commit', ...move, from ?? '']);
}

/** The commit went through a private index, so the user's own would show its paths as changed back. */
export async function updateUsersIndex(git: Git, before: string, commit: string): Promise<void> {
  const paths = await changedPaths(git, before, commit);
  if (paths.length === 0) return;
  const reset = ['reset', '--quiet', commit, '--pathspec-from-file=-', '--pathspec-file-nul'];
  await git.with({ GIT_LITERAL_PATHSPECS: '1' }).text(reset, { input: joinRecords(paths) });
}
