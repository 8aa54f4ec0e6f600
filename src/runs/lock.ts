import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { identify, isAlive } from '../../runners/processes/identity.ts';
import { naming } from '../base/disk-errors.ts';
import { errorCode } from '../base/errors.ts';

const holderSchema = z.object({
  pid: z.number(),
  started: z.string(),
  run: z.string(),
  /** Where a host takes commands. Null for a process that holds the lock for a moment. */
  socket: z.string().nullable(),
});
export type Holder = z.infer<typeof holderSchema>;

export interface Lock {
  /** The run whose process died holding this lock, if it was taken over from one. */
  inheritedFrom: string | null;
  release(): void;
}

/**
 * Takes the lock kept in a folder, or returns null while a live process holds it. Claims are numbered
 * files, and the highest counts. Taking over from a dead owner means creating the next number, which
 * only one process can do, so nobody ever has to delete a lock that might be somebody else's.
 */
export function tryLock(folder: string, claim: Pick<Holder, 'run' | 'socket'>): Lock | null {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const previous = highestClaim(folder);
  if (liveHolder(folder, previous)) return null;

  const path = join(folder, String(previous + 1));
  const draft = join(folder, `draft-${process.pid}`);
  try {
    naming(draft, () => writeFileSync(draft, JSON.stringify({ ...identify(process.pid), ...claim })));
    linkSync(draft, path);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return null;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  if (highestClaim(folder) !== previous + 1) return null;
  const inheritedFrom = readClaim(folder, previous)?.run ?? null;
  rmSync(join(folder, String(previous)), { force: true });
  return { inheritedFrom, release: () => releaseClaim(path) };
}

export function holderOf(folder: string): Holder | null {
  return liveHolder(folder, highestClaim(folder));
}

function releaseClaim(path: string): void {
  try {
    truncateSync(path);
  } catch {
    // The claim lapses with this process anyway.
  }
}

function highestClaim(folder: string): number {
  try {
    return Math.max(0, ...readdirSync(folder).map(Number).filter(Number.isInteger));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return 0;
    throw error;
  }
}

function liveHolder(folder: string, claim: number): Holder | null {
  const holder = readClaim(folder, claim);
  return holder && isAlive(holder) ? holder : null;
}

function readClaim(folder: string, claim: number): Holder | null {
  try {
    return holderSchema.parse(JSON.parse(readFileSync(join(folder, String(claim)), 'utf8')));
  } catch {
    // Released, or superseded since the folder was read.
    return null;
  }
}
