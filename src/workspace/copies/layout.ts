import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { isDependencyName } from '../ignored/kinds.ts';
import { destinationOf, isWithin } from '../paths.ts';
import {
  editTree,
  LINK_MODE,
  type Listing,
  listTree,
  readTreeFiles,
  type TreeEdits,
} from '../snapshots/trees.ts';
import type { Site } from './site.ts';

/** A snapshot as it lies in a copy. */
export type Layout = {
  tree: string;
  files: Listing['files'];
  folders: Listing['folders'];
  /** The links among `files`. */
  links: Listing['links'];
  /** Links that stand for a dependency folder. They are left out, and what they lead to is copied. */
  dependencyLinks: string[];
};

/** The same as the snapshot, except for links through which a write would reach the user's files. */
export async function layOut(site: Site, snapshot: Pick<Snapshot, 'tree'>): Promise<Layout> {
  const { git } = site.store;
  const { files, folders, links } = await listTree(git, snapshot.tree);
  const dependencyLinks: string[] = [];
  const edits: TreeEdits = new Map();
  for (const [path, target] of await readTreeFiles(git, links)) {
    const pointee = relative(site.root, resolve(site.root, dirname(path), target));
    if (isDependencyName(basename(path)) && !folders.has(pointee) && !files.has(pointee)) {
      dependencyLinks.push(path);
      edits.set(path, null);
      continue;
    }
    const safeTarget = await redirect(site, path, target);
    if (safeTarget === target) continue;
    const object = await git.text(['hash-object', '-w', '--stdin'], { input: safeTarget });
    edits.set(path, { path, mode: LINK_MODE, object });
  }
  const tree = await editTree(site.store, snapshot.tree, edits);
  return {
    tree,
    files: without(files, dependencyLinks),
    folders,
    links: links.filter(({ path }) => !dependencyLinks.includes(path)),
    dependencyLinks,
  };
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
