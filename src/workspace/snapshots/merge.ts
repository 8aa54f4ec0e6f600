import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parentsOf } from '../paths.ts';
import { changedPaths, listChanges } from './changes.ts';
import { type Store, withScratchFolder } from './store.ts';
import { editTree, LINK_MODE, listTree, type TreeEdits, type TreeFile } from './trees.ts';

type Sides<Side> = { base: Side; ours: Side; theirs: Side };
/** Null where the file does not exist. */
export type Version = TreeFile | null;

/**
 * Adds to `ours` what changed from `base` to `theirs`. A path in conflict stays as in `ours`. With `marks`, which names
 * the sides, the result is for an author to go on with: an edit follows its file's rename, and a conflict gets markers.
 */
export async function mergeTrees(
  store: Store,
  trees: Sides<string>,
  includes: (path: string) => boolean = () => true,
  marks?: Omit<Sides<string>, 'base'>,
): Promise<{ tree: string; paths: string[]; conflicts: string[] }> {
  const { git } = store;
  const paths = (await changedPaths(git, trees.base, trees.theirs)).filter(includes);
  const [base, ours, theirs] = await Promise.all([
    listTree(git, trees.base),
    listTree(git, trees.ours),
    listTree(git, trees.theirs),
  ]);
  const versionsAt = (path: string): Sides<Version> => ({
    base: base.files.get(path) ?? null,
    ours: ours.files.get(path) ?? null,
    theirs: theirs.files.get(path) ?? null,
  });
  const versions = new Map(paths.map((path) => [path, versionsAt(path)]));
  if (marks) await followRenames(store, trees, versions, versionsAt);

  const isOursAlone = (path: string): boolean => ours.files.has(path) && !base.files.has(path);
  const edits: TreeEdits = new Map();
  const conflicts: string[] = [];
  for (const [path, sides] of versions) {
    const merged = await mergeFile(store, sides);
    const isBlocked =
      (ours.folders.has(path) && !base.folders.has(path)) || parentsOf(path).some(isOursAlone);
    if (merged === 'conflict' || (merged && isBlocked)) conflicts.push(path);
    else if (!isSame(merged, versionsAt(path).ours)) edits.set(path, merged);
    if (merged === 'conflict' && marks && !isBlocked) edits.set(path, await withMarkers(store, sides, marks));
  }
  return { tree: await editTree(store, trees.ours, edits), paths: [...versions.keys()], conflicts };
}

/** Where one side has renamed a file that the other has edited, all three versions are put under the new name. */
async function followRenames(
  { git }: Store,
  trees: Sides<string>,
  versions: Map<string, Sides<Version>>,
  versionsAt: (path: string) => Sides<Version>,
): Promise<void> {
  for (const [mover, editor] of [
    ['ours', 'theirs'],
    ['theirs', 'ours'],
  ] as const) {
    const isTorn = (sides: Sides<Version> | undefined): sides is Sides<Version> =>
      Boolean(sides?.base && !sides[mover] && sides[editor] && !isSame(sides.base, sides[editor]));
    if (![...versions.values()].some(isTorn)) continue;
    for (const { path, renamedFrom = '' } of await listChanges(git, trees.base, trees[mover])) {
      const [old, moved] = [versions.get(renamedFrom), versionsAt(path)];
      if (!isTorn(old) || moved[editor]) continue;
      versions.set(path, { ...moved, base: old.base, [editor]: { ...old[editor], path } });
      versions.set(renamedFrom, { base: old.ours, ours: old.ours, theirs: null });
    }
  }
}

export async function mergeFile(store: Store, sides: Sides<Version>): Promise<Version | 'conflict'> {
  const { base, ours, theirs } = sides;
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
  if (isSame(base, ours)) return theirs;
  if (!base || !ours || !theirs || [base, ours, theirs].some(({ mode }) => mode === LINK_MODE))
    return 'conflict';

  const { ok, output } = await mergeText(store, sides, []);
  if (!ok) return 'conflict';
  const object = await store.git.text(['hash-object', '-w', '--stdin'], { input: output });
  return { path: ours.path, mode: base.mode === ours.mode ? theirs.mode : ours.mode, object };
}

/** A side that has deleted the file counts as empty. A file that is no text stays as ours, if there is one. */
async function withMarkers(
  store: Store,
  sides: Sides<Version>,
  marks: Omit<Sides<string>, 'base'>,
): Promise<Version> {
  const kept = (sides.ours ?? sides.theirs) as TreeFile;
  if (sides.ours?.mode === LINK_MODE || sides.theirs?.mode === LINK_MODE) return kept;
  const { output } = await mergeText(store, sides, ['-L', marks.ours, '-L', 'before', '-L', marks.theirs]);
  if (output.length === 0) return kept;
  return { ...kept, object: await store.git.text(['hash-object', '-w', '--stdin'], { input: output }) };
}

function mergeText(
  store: Store,
  sides: Sides<Version>,
  options: string[],
): ReturnType<Store['git']['attempt']> {
  return withScratchFolder(store, async (folder) => {
    for (const [name, file] of Object.entries(sides)) {
      await writeFile(
        join(folder, name),
        file ? await store.git.bytes(['cat-file', 'blob', file.object]) : '',
      );
    }
    return store.git
      .with({}, folder)
      .attempt(['merge-file', '--stdout', '--quiet', ...options, 'ours', 'base', 'theirs']);
  });
}

export function isSame(one: Version, other: Version): boolean {
  return one?.object === other?.object && one?.mode === other?.mode;
}
