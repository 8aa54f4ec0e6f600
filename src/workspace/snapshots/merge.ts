import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parentsOf } from '../paths.ts';
import { changedPaths } from './changes.ts';
import { type Store, withScratchFolder } from './store.ts';
import { editTree, LINK_MODE, listTree, type TreeEdits, type TreeFile } from './trees.ts';

type Sides<Side> = { base: Side; ours: Side; theirs: Side };
/** Null where the file does not exist. */
export type Version = TreeFile | null;

/** Adds to `ours` what changed from `base` to `theirs`. A path in conflict stays as in `ours`, unless `marks` names the sides. */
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
  const isOursAlone = (path: string): boolean => ours.files.has(path) && !base.files.has(path);
  const edits: TreeEdits = new Map();
  const conflicts: string[] = [];
  for (const path of paths) {
    const [inBase = null, inOurs = null, inTheirs = null] = [base, ours, theirs].map(({ files }) =>
      files.get(path),
    );
    const merged = await mergeFile(store, { base: inBase, ours: inOurs, theirs: inTheirs });
    const isBlocked =
      (ours.folders.has(path) && !base.folders.has(path)) || parentsOf(path).some(isOursAlone);
    if (merged === 'conflict' || (merged && isBlocked)) conflicts.push(path);
    else if (!isSame(merged, inOurs)) edits.set(path, merged);
    if (merged === 'conflict' && marks && !isBlocked) {
      edits.set(path, await withMarkers(store, { base: inBase, ours: inOurs, theirs: inTheirs }, marks));
    }
  }
  return { tree: await editTree(store, trees.ours, edits), paths, conflicts };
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

/** Where one side has deleted the file, it is the other's. Where either is no text, it is ours. */
async function withMarkers(
  store: Store,
  sides: Sides<Version>,
  marks: Omit<Sides<string>, 'base'>,
): Promise<Version> {
  const { ours, theirs } = sides;
  if (!ours || !theirs || ours.mode === LINK_MODE || theirs.mode === LINK_MODE) return ours ?? theirs;
  const { output } = await mergeText(store, sides, ['-L', marks.ours, '-L', 'before', '-L', marks.theirs]);
  if (output.length === 0) return ours;
  return { ...ours, object: await store.git.text(['hash-object', '-w', '--stdin'], { input: output }) };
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
