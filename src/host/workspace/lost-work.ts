import type { Snapshot } from '../../engine/vocabulary.ts';
import { changedPaths } from '../../workspace/snapshots/changes.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import type { Grounds } from './copies.ts';

type Loss = { snapshot: Snapshot; paths: string[] };

/** What the operator wrote that a tree no longer has. */
export async function findLostWork({ checkout, base }: Grounds, tree: string): Promise<Loss[]> {
  const { git } = await checkout.store();
  const losses: Loss[] = [];
  for (const { before, after, paths, snapshot } of await base.operatorEdits()) {
    const own = new Set(paths);
    const touched =
      own.size > 0 ? (await changedPaths(git, after, tree)).filter((path) => own.has(path)) : [];
    losses.push({ snapshot, paths: await withLinesMissing(checkout, touched, [before, after, tree]) });
  }
  return losses.filter(({ paths }) => paths.length > 0);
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
