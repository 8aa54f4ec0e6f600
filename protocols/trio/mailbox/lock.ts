import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireVacant } from './admission.ts';
import type { Mailbox } from './folder.ts';
import { isRunning, LOCK, lockHolder } from './liveness.ts';

/** A lock with no pid in it that is younger than this is one that a driver is just taking. */
const TAKING_MS = 1000;

/**
 * Takes the lock that every Trio driver honours, and returns what releases it. A dead holder's is replaced.
 * Of two drivers that find it free, `mkdir` lets one through.
 */
export function takeLock(mailbox: Mailbox): () => void {
  const folder = mailbox.pathOf(LOCK);
  requireVacant(mailbox);
  if (isAbandoned(mailbox)) rmSync(folder, { recursive: true, force: true });
  mkdirSync(mailbox.folder, { recursive: true });
  mkdirSync(folder);
  writeFileSync(join(folder, 'pid'), `${process.pid}\n`);
  return () => {
    if (lockHolder(mailbox) === process.pid) rmSync(folder, { recursive: true, force: true });
  };
}

function isAbandoned(mailbox: Mailbox): boolean {
  const holder = lockHolder(mailbox);
  if (holder !== null) return holder === process.pid || !isRunning(holder);
  const made = statSync(mailbox.pathOf(LOCK), { throwIfNoEntry: false })?.mtimeMs;
  return made !== undefined && Math.abs(Date.now() - made) > TAKING_MS;
}
