import type { ChangedFile } from '../engine/vocabulary.ts';
import type { Git } from './git.ts';

type Change = Pick<ChangedFile, 'path' | 'status' | 'renamedFrom'>;

const DIFF = ['diff-tree', '-r', '--find-renames'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export async function listChanges(git: Git, fromTree: string, toTree: string): Promise<ChangedFile[]> {
  const records = await git.records([...DIFF, '-z', '--raw', '--numstat', fromTree, toTree]);
  // Git lists every file twice, in one order: first with its status, then with its line counts.
  const fields = records.values();
  const next = (): string => fields.next().value ?? '';
  const changes: Change[] = [];
  let record = next();
  for (; record.startsWith(':'); record = next()) {
    const status = STATUSES[record.charAt(record.lastIndexOf(' ') + 1)] ?? 'modified';
    changes.push(
      status === 'renamed' ? { status, renamedFrom: next(), path: next() } : { status, path: next() },
    );
  }
  return changes.map((change) => {
    const [added, removed] = record.split('\t');
    if (change.status === 'renamed') {
      next();
      next();
    }
    record = next();
    return { ...change, added: parseCount(added), removed: parseCount(removed) };
  });
}

export type PatchOptions = { maxBytes?: number; paths?: string[] };

/** A unified patch. One that is too long ends at a line, and says that it was cut. */
export async function writePatch(
  git: Git,
  fromTree: string,
  toTree: string,
  { maxBytes = 1_000_000, paths = [] }: PatchOptions = {},
): Promise<string> {
  const args = [...DIFF, '--patch', fromTree, toTree, '--', ...paths];
  const result = await git.attempt(args, { maxBytes });
  if (!result.ok && !result.cut) throw git.failure(args, result);
  const patch = result.output.toString();
  if (!result.cut) return patch;
  const wholeLines = patch.slice(0, patch.lastIndexOf('\n') + 1);
  return `${wholeLines}[The diff is cut here, at ${maxBytes} bytes.]\n`;
}

/** Both ends of a rename are among them. */
export function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return git.records(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]);
}

function parseCount(count: string | undefined): number | null {
  return count === '-' ? null : Number(count);
}
