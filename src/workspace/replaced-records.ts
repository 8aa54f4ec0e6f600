import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statsAt } from './folders.ts';

/** Where a run keeps the record files that it replaces, and how it tells the operator. */
export interface Keeper {
  /** The run's private folder. */
  records: string;
  warn(text: string): void;
}

/** The time at which the run began, and then a line for each version of a file that it has written or kept. */
const KNOWN = 'known-records';
const COPIES = 'replaced';
const KEPT_IN = 'The edited version is kept in ';

/**
 * Copies a record file that is about to be replaced or removed, unless the run itself wrote it so. No snapshot has it,
 * and what changed during a turn may be the operator's as well as a role's.
 */
export function keepBeforeReplacing(keeper: Keeper, root: string, name: string, next: string | null): void {
  const list = beginKeeping(keeper.records);
  const [began, ...known] = readFileSync(list, 'utf8').split('\n');
  const nextId = next === null ? null : versionId(name, next);
  const stats = statsAt(root, name);
  if (stats?.isFile()) {
    const present = readFileSync(join(root, name));
    const id = versionId(name, present);
    if (id !== nextId && !known.includes(id)) {
      const copy = join(keeper.records, COPIES, id, name);
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, present, { flush: true });
      // An older file is usually an earlier run's, and the protocol has read it.
      if (stats.mtimeMs > Number(began)) {
        const done = next === null ? 'removed' : 'rewritten';
        keeper.warn(`${name} was edited during the run, and Enbanc has ${done} it. ${KEPT_IN}${copy}`);
      }
      appendFileSync(list, `${id}\n`);
    }
  }
  // Earlier versions stay known, since a rewind or a change of branch brings them back.
  if (nextId && !known.includes(nextId)) appendFileSync(list, `${nextId}\n`);
}

/** The copies that a run's warnings name, and that are still there. Each is the only one of somebody's edit. */
export function editedCopies(records: string, warnings: string[]): string[] {
  return warnings
    .flatMap((text) => text.split(KEPT_IN)[1] ?? [])
    .filter((copy) => copy.startsWith(join(records, COPIES)) && existsSync(copy));
}

/** From the first call on, a change to a record file is an edit during the run. Returns the list of known versions. */
export function beginKeeping(records: string): string {
  const list = join(records, KNOWN);
  if (!existsSync(list)) writeFileSync(list, `${Date.now()}\n`);
  return list;
}

function versionId(name: string, content: string | Buffer): string {
  return createHash('sha256').update(`${name}\0`).update(content).digest('hex').slice(0, 16);
}
