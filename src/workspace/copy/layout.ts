import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { joinRecords } from '../path-bytes.ts';
import { destinationOf, isWithin, parentsOf } from '../paths.ts';
import { withIndex } from '../store.ts';
import { LINK_MODE, type Listing, listTree, readTreeFiles } from '../trees.ts';
import { isDependencyName } from './dependency-names.ts';
import type { Site } from './site.ts';

/** A snapshot as it lies in a copy. */
export type Layout = {
  tree: string;
  files: Listing['files'];
  folders: Listing['folders'];
  /** Links that stand for a dependency folder. They are left out, and what they lead to is copied. */
  dependencyLinks: string[];
};

/** The same as the snapshot, except for links through which a write would reach the user's files. */
export async function layOut(site: Site, snapshot: Pick<Snapshot, 'tree'>): Promise<Layout> {
  const { git } = site.store;
  const { files, folders, links } = await listTree(git, snapshot.tree);
  const dependencyLinks: string[] = [];
  const edits: string[] = [];
  for (const [path, target] of await readTreeFiles(git, links)) {
    const pointee = relative(site.root, resolve(site.root, dirname(path), target));
    if (isDependencyName(basename(path)) && !folders.has(pointee) && !files.has(pointee)) {
      dependencyLinks.push(path);
      edits.push(`0 ${'0'.repeat(snapshot.tree.length)}\t${path}`);
      continue;
    }
    const safeTarget = await redirect(site, path, target);
    if (safeTarget === target) continue;
    const blob = await git.text(['hash-object', '-w', '--stdin'], { input: safeTarget });
    edits.push(`${LINK_MODE} ${blob}\t${path}`);
  }
  const tree = await editTree(site, snapshot.tree, edits);
  return { tree, files: without(files, dependencyLinks), folders, dependencyLinks };
}

/** Whether something of ours at the path would hide one of the layout's files, or lie beyond one. */
export function collides({ files, folders }: Layout, path: string): boolean {
  return folders.has(path) || [...parentsOf(path), path].some((step) => files.has(step));
}

function without(files: Listing['files'], paths: string[]): Listing['files'] {
  return paths.length === 0 ? files : new Map([...files].filter(([path]) => !paths.includes(path)));
}

async function redirect({ root, folder }: Site, path: string, target: string): Promise<string> {
  const pointee = resolve(folder, dirname(path), target);
  if (isWithin(pointee, folder)) return target;
  const destination = isWithin(pointee, root) ? pointee : await destinationOf(pointee);
  if (!isWithin(destination, root)) return target;
  return relative(join(root, dirname(path)), destination) || '.';
}

async function editTree({ store }: Site, tree: string, edits: string[]): Promise<string> {
  if (edits.length === 0) return tree;
  return withIndex(store, async (git) => {
    await git.text(['read-tree', tree]);
    await git.text(['update-index', '-z', '--index-info'], { input: joinRecords(edits) });
    return git.text(['write-tree']);
  });
}
