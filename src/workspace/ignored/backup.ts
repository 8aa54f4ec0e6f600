import { constants, existsSync } from 'node:fs';
import { copyFile, link, mkdir, readFile, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Snapshot } from '../../engine/vocabulary.ts';
import { removeFolder, statsAt, walk } from '../folders.ts';
import { stageFiles } from '../git/index-entries.ts';
import { keepSnapshot } from '../snapshots/snapshots.ts';
import { inFolder, type Store, withIndex } from '../snapshots/store.ts';
import { isBinaryName, isCodeName, isSettingsName } from './kinds.ts';
import type { Ignored } from './survey.ts';

const LARGEST_COPIED_BYTES = 2 ** 20;
const MOST_FILES = 2000;

/**
 * Sets the user's ignored config, notes and data aside for as long as a run works, since no snapshot has them.
 * A large file gets a second name, which costs no space and outlasts its removal.
 */
export async function backUpIgnored(root: string, ignored: Ignored[], folder: string): Promise<void> {
  if (existsSync(folder)) return;
  const isBuilt = (path: string): boolean =>
    isBinaryName(path) || (isCodeName(path) && !isSettingsName(path));
  const files = ignored
    .filter(({ kind }) => kind === 'other')
    .sort((first, second) => first.files.size - second.files.size)
    .flatMap((entry) => [...entry.files].filter(([path]) => !isBuilt(path)));
  const draft = `${folder}.draft`;
  await removeFolder(draft);
  await mkdir(draft, { recursive: true, mode: 0o700 });
  for (const [path, { size }] of files.slice(0, MOST_FILES)) {
    const [from, to] = [join(root, path), join(draft, path)];
    await mkdir(dirname(to), { recursive: true });
    // A file that cannot be read or linked, as on another file system, goes without.
    await (size > LARGEST_COPIED_BYTES
      ? link(from, to)
      : copyFile(from, to, constants.COPYFILE_FICLONE)
    ).catch(() => {});
  }
  await rename(draft, folder);
}

/** The files of the backup that are gone from the checkout, or that an author has written and that have lost text. */
export async function findOverwritten(root: string, folder: string, edited: Set<string>): Promise<string[]> {
  const lost: string[] = [];
  for await (const { path, stats } of walk(folder, '')) {
    if (!stats.isFile()) continue;
    const now = statsAt(root, path);
    const mayHaveLostText = edited.has(path) && now?.isFile() && stats.size <= LARGEST_COPIED_BYTES;
    const lacksText = async (): Promise<boolean> =>
      !(await readFile(join(root, path))).includes(await readFile(join(folder, path)));
    if (now === null || (mayHaveLostText && (await lacksText()))) lost.push(path);
  }
  return lost;
}

/** A snapshot of just these files of the backup. No brief, copy or commit is ever made from it. */
export function rescue(store: Store, folder: string, paths: string[]): Promise<Snapshot> {
  return withIndex(store, async (git) => {
    await stageFiles(inFolder(git, folder), paths);
    return keepSnapshot(store, await git.text(['write-tree']), 'rescued');
  });
}
