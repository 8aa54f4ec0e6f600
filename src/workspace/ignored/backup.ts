import { constants, existsSync, mkdirSync, readFileSync, type Stats } from 'node:fs';
import { copyFile, link, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../base/write-whole.ts';
import { fileAt, removeFolder } from '../folders.ts';
import { onDisk } from '../git/path-bytes.ts';
import { parentOf } from '../paths.ts';
import { rankValuables } from './backup-choice.ts';
import type { Ignored } from './survey.ts';

const backupSchema = z.object({
  /** A linked file outlasts its removal, but not a write in place. */
  files: z.array(
    z.object({
      path: z.string(),
      size: z.number(),
      mtimeMs: z.number(),
      isLinked: z.boolean(),
      isAmongOutput: z.boolean().optional(),
    }),
  ),
  /** The files and folders of which there is no whole copy. */
  uncovered: z.array(z.string()),
  /** What has been found lost so far, and the snapshot that has it, if any. */
  losses: z.array(z.object({ commit: z.string().nullable(), paths: z.array(z.string()) })),
});

export type Backup = z.infer<typeof backupSchema>;

export const BACKUP_LIMITS = { files: 2000, megabytes: 200 };

/** Sets the user's ignored source, config, notes and data aside, since no snapshot has them. */
export async function backUpIgnored(
  { root, ignored, tracked }: { root: string; ignored: Ignored[]; tracked: string[] },
  folder: string,
  limits = BACKUP_LIMITS,
): Promise<Backup> {
  await removeFolder(folder);
  await mkdir(filesOf(folder), { recursive: true, mode: 0o700 });
  const valuables = rankValuables(ignored, tracked);
  const uncovered = new Set([
    ...ignored.flatMap(({ path, kind, isTooLarge, files }) =>
      kind === 'other' && isTooLarge && files.size === 0 ? path : [],
    ),
    ...valuables.slice(limits.files).flatMap(({ entry, isAmongOutput }) => (isAmongOutput ? [] : entry)),
  ]);

  const files: Backup['files'] = [];
  let room = limits.megabytes * 2 ** 20;
  // The smallest first, so that one dump does not use up the room of many notes.
  const chosen = valuables
    .slice(0, limits.files)
    .sort(
      (first, second) =>
        Number(first.isAmongOutput) - Number(second.isAmongOutput) || first.size - second.size,
    );
  for (const { path, isAmongOutput } of chosen) {
    const stats = fileAt(root, path);
    if (!stats) continue;
    const way = await setAside(root, path, filesOf(folder), stats, room);
    if (way === 'copied') room -= stats.size;
    else if (!isAmongOutput) uncovered.add(path);
    if (way)
      files.push({
        path,
        size: stats.size,
        mtimeMs: stats.mtimeMs,
        isLinked: way === 'linked',
        isAmongOutput,
      });
  }
  const backup = { files, uncovered: [...uncovered], losses: [] };
  writeBackup(folder, backup);
  return backup;
}

/** Null until a backup is complete. */
export function readBackup(folder: string): Backup | null {
  return existsSync(listOf(folder))
    ? backupSchema.parse(JSON.parse(readFileSync(listOf(folder), 'utf8')))
    : null;
}

export function writeBackup(folder: string, backup: Backup): void {
  writeWhole(listOf(folder), JSON.stringify(backup), { flush: true });
}

export function filesOf(folder: string): string {
  return join(folder, 'files');
}

function listOf(folder: string): string {
  return join(folder, 'list.json');
}

async function setAside(
  root: string,
  path: string,
  folder: string,
  { size }: Stats,
  room: number,
): Promise<'copied' | 'linked' | null> {
  const [from, to] = [onDisk(root, path), onDisk(folder, path)];
  const succeeds = (work: Promise<void>): Promise<boolean> =>
    work.then(
      () => true,
      () => false,
    );
  mkdirSync(onDisk(folder, parentOf(path)), { recursive: true });
  // A reflink takes no room, so it is tried at any size.
  const mode = size <= room ? constants.COPYFILE_FICLONE : constants.COPYFILE_FICLONE_FORCE;
  if (await succeeds(copyFile(from, to, mode))) return 'copied';
  return (await succeeds(link(from, to))) ? 'linked' : null;
}
