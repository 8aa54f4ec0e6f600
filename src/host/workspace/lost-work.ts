import { join } from 'node:path';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { backUpIgnored, findOverwritten, rescue } from '../../workspace/ignored/backup.ts';
import { changedPaths } from '../../workspace/snapshots/changes.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import type { Grounds } from './copies.ts';
import { writtenInTurn } from './undelivered.ts';

type Loss = { snapshot: Snapshot; paths: string[] };

/** Before any role is at work. Doing it again keeps the first backup. */
export async function backUpUsersFiles({ checkout, records }: Grounds): Promise<void> {
  await backUpIgnored(checkout.root, await checkout.ignored(), backupOf(records));
}

/** What the operator wrote that a tree and the ignored files beside it no longer have. */
export async function findLostWork(grounds: Grounds, tree: string): Promise<Loss[]> {
  const { checkout, base } = grounds;
  const { git } = await checkout.store();
  const losses: Loss[] = [];
  for (const { before, after, paths, snapshot } of await base.operatorEdits()) {
    const own = new Set(paths);
    const touched =
      own.size > 0 ? (await changedPaths(git, after, tree)).filter((path) => own.has(path)) : [];
    losses.push({ snapshot, paths: await withLinesMissing(checkout, touched, [before, after, tree]) });
  }
  return [...losses, ...(await findLostIgnored(grounds))].filter(({ paths }) => paths.length > 0);
}

/** The paths whose file is gone, is as before the operator's edit, or lacks a line that the edit added. */
async function withLinesMissing(checkout: Checkout, paths: string[], trees: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const [before, after, now] = await Promise.all(trees.map((tree) => checkout.readFiles(tree, paths)));
  const linesOf = (text = ''): Set<string> => new Set(text.split('\n').map((line) => line.trim()));
  return paths.filter((path) => {
    if (!after?.has(path)) return false;
    if (!now?.has(path) || now.get(path) === before?.get(path)) return true;
    const [old, present] = [linesOf(before?.get(path)), linesOf(now.get(path))];
    return [...linesOf(after.get(path))].some((line) => line !== '' && !old.has(line) && !present.has(line));
  });
}

async function findLostIgnored({ checkout, records, state }: Grounds): Promise<Loss[]> {
  // A worktree's are copies, and the user's own are where they were.
  if (state.plan.worktree) return [];
  const isAuthors = writtenInTurn(state);
  const others = (await checkout.ignored()).filter(({ kind }) => kind === 'other');
  const edited = others.flatMap(({ files }) =>
    [...files].flatMap(([path, times]) => (isAuthors(times) ? path : [])),
  );
  const paths = await findOverwritten(checkout.root, backupOf(records), new Set(edited));
  return paths.length === 0
    ? []
    : [{ snapshot: await rescue(await checkout.store(), backupOf(records), paths), paths }];
}

function backupOf({ copies }: Grounds['records']): string {
  return join(copies, '_backup');
}
