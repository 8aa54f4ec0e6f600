import { readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '../git/git.ts';
import { readIndexRecords, updateIndex } from '../git/index-entries.ts';
import { copyIndex, isLastIndexOf } from './capture.ts';
import { copyObjects, inFolder, type Store, withIndex } from './store.ts';

/** A file or a link that has no flag. */
const PLAIN_RECORD = /^H 1[02]0\d+ (\w+)/;

/**
 * Makes the first snapshot of a new store quick, and does no more than that. The user's objects spare writing each
 * file and folder as an object of its own. The scratch folder of an earlier run spares reading the unchanged files.
 */
export async function seedStore(store: Store, root: string, earlierScratch?: string): Promise<void> {
  const user = new Git(root);
  const [records, folders] = await Promise.all([
    readIndexRecords(user),
    // A repository may have no commit.
    user.text(['ls-tree', '-r', '-d', 'HEAD']).catch(() => ''),
  ]);
  const objects = new Set<string>(folders.match(/(?<=^040000 tree )\w+/gm));
  const seeded = new Set<string>();
  for (const record of records) {
    const object = PLAIN_RECORD.exec(record)?.[1];
    if (object === undefined) continue;
    objects.add(object);
    seeded.add(record);
  }
  const copying = copyObjects(user, store, [...objects]);
  await Promise.allSettled([
    copying,
    earlierScratch && inheritIndex(store, root, earlierScratch, seeded, copying),
  ]);
}

/** An entry stays only if its object is among the seeded ones, since git does not read a file whose times it knows. */
async function inheritIndex(
  store: Store,
  root: string,
  earlierScratch: string,
  seeded: Set<string>,
  copying: Promise<void>,
): Promise<void> {
  const name = (await readdir(earlierScratch)).find(isLastIndexOf(root));
  if (name === undefined) return;
  await withIndex(store, async (storeGit, index) => {
    const git = inFolder(storeGit, root);
    await copyIndex(join(earlierScratch, name), index);
    const others = (await readIndexRecords(git)).filter((record) => !seeded.has(record));
    await updateIndex(
      git,
      others.map((record) => record.slice(record.indexOf('\t') + 1)),
      '--force-remove',
    );
    await copying;
    await rename(index, join(store.scratch, name));
  });
}
