import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileAt, statsAt } from '../folders.ts';
import { stageFiles } from '../git/index-entries.ts';
import { onDisk } from '../git/path-bytes.ts';
import { keepSnapshot } from '../snapshots/snapshots.ts';
import { inFolder, type Store, withIndex } from '../snapshots/store.ts';
import { type Backup, filesOf } from './backup.ts';
import { saysGenerated } from './built.ts';
import { isCodeName, isSettingsName } from './kinds.ts';
import type { FileTimes } from './survey.ts';

const LARGEST_SEARCHED_BYTES = 2 ** 20;

/**
 * The files of a backup that are gone from the checkout, or that an author has written and that have lost content.
 * The backup still has those that are `kept`. Losses that it already lists are left out.
 */
export async function findLosses(
  root: string,
  folder: string,
  { files, losses }: Backup,
  isAuthors: (times: FileTimes) => boolean,
): Promise<{ kept: string[]; destroyed: string[] }> {
  const known = new Set(losses.flatMap(({ paths }) => paths));
  const saved = filesOf(folder);
  const kept: string[] = [];
  const destroyed: string[] = [];
  for (const { path, size, mtimeMs, isLinked, isAmongOutput } of files) {
    if (known.has(path)) continue;
    const now = fileAt(root, path);
    if (now === null) kept.push(path);
    // What is written again in an output folder is a build's.
    else if (isAmongOutput || !isAuthors(now)) continue;
    else if (isLinked && fileAt(saved, path)?.ino === now.ino) {
      if (now.size !== size || now.mtimeMs !== mtimeMs) destroyed.push(path);
    } else {
      const isWhole =
        now.size >= size && (await stillHolds(root, saved, path, now.size, size).catch(() => false));
      if (!isRegenerated(root, saved, path) && !isWhole) kept.push(path);
    }
  }
  return { kept: kept.filter((path) => statsAt(saved, path) !== null), destroyed };
}

/** A snapshot of just these files of the backup. No brief, copy or commit is ever made from it. */
export function rescue(store: Store, folder: string, paths: string[]): Promise<string> {
  return withIndex(store, async (git) => {
    await stageFiles(inFolder(git, filesOf(folder)), paths);
    return (await keepSnapshot(store, await git.text(['write-tree']), 'rescued')).commit;
  });
}

/** Settings often keep the notice of the tool that began them, long after a person has filled them in. */
function isRegenerated(root: string, saved: string, path: string): boolean {
  return isCodeName(path) && !isSettingsName(path) && saysGenerated(saved, path) && saysGenerated(root, path);
}

/** Whether the file has only been added to. A large one must still begin with what it had. */
async function stillHolds(
  root: string,
  saved: string,
  path: string,
  size: number,
  oldSize: number,
): Promise<boolean> {
  const [now, old] = [onDisk(root, path), onDisk(saved, path)];
  if (oldSize === 0) return true;
  if (size <= LARGEST_SEARCHED_BYTES) return (await readFile(now)).includes(await readFile(old));
  return (await digestOfStart(now, oldSize)) === (await digestOfStart(old, oldSize));
}

async function digestOfStart(file: Buffer | string, bytes: number): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file, { end: bytes - 1 })) hash.update(chunk);
  return hash.digest('hex');
}
