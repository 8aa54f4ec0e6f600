import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statsAt } from './folders.ts';
import { Git } from './git/git.ts';

/** Where a run keeps the record files that it replaces, and how it tells the operator. */
export interface Keeper {
  /** The run's private folder. */
  records: string;
  warn(text: string): void;
}

/** A line for each version of a file that any run has written. It lies beside `runs/`, so that it outlasts `clean`. */
const KNOWN = '../../known-records';
const COPIES = 'replaced';
const KEPT_IN = 'The edited version is kept in ';

/**
 * Copies a record file that is about to lose text, unless a run wrote it so or it is committed. No snapshot has it,
 * and what changed during a turn may be the operator's as well as a role's.
 */
export async function keepBeforeReplacing(
  keeper: Keeper,
  root: string,
  name: string,
  next: string | null,
): Promise<void> {
  const list = join(keeper.records, KNOWN);
  const known = existsSync(list) ? readFileSync(list, 'utf8') : '';
  const present = statsAt(root, name)?.isFile() ? readFileSync(join(root, name)) : null;
  if (present && !known.includes(versionId(name, present))) {
    // The next version stays unknown too, since a later one may drop the edit that it carries on.
    if (next !== null && hasEveryLine(next, present.toString())) return;
    const copy = join(keeper.records, COPIES, versionId(name, present), name);
    if (!(await isCommitted(root, name, present))) {
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, present, { flush: true });
      const done = next === null ? 'removed' : 'rewritten';
      keeper.warn(`${name} had been edited, and Enbanc has ${done} it. ${KEPT_IN}${copy}`);
    }
  }
  // Earlier versions stay known, since a rewind or a change of branch brings them back.
  const nextId = next === null ? null : versionId(name, next);
  if (nextId && !known.includes(nextId)) appendFileSync(list, `${nextId}\n`, { mode: 0o600 });
}

/** The copies that a run's warnings name, and that are still there. Each is the only one of somebody's edit. */
export function editedCopies(records: string, warnings: string[]): string[] {
  const named = new Set(warnings.flatMap((text) => text.split(KEPT_IN)[1] ?? []));
  return [...named].filter((copy) => copy.startsWith(join(records, COPIES)) && existsSync(copy));
}

function hasEveryLine(text: string, earlier: string): boolean {
  const lines = new Set(text.split('\n').map((line) => line.trim()));
  return earlier.split('\n').every((line) => line.trim() === '' || lines.has(line.trim()));
}

/** Such as the files of a run on another machine. */
async function isCommitted(root: string, name: string, content: Buffer): Promise<boolean> {
  const { ok, output } = await new Git(root).attempt(['cat-file', '--filters', `HEAD:${name}`]);
  return ok && output.equals(content);
}

function versionId(name: string, content: string | Buffer): string {
  return createHash('sha256').update(`${name}\0`).update(content).digest('hex').slice(0, 16);
}
