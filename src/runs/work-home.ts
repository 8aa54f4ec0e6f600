import { accessSync, constants, existsSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { RunRecords } from './records.ts';

/**
 * Settles where a new run's copies and worktrees go. Many programs pass over a path with a hidden folder such as
 * `.local`, or refuse it, so tests that are green in the checkout would be red there. `ENBANC_HOME` holds them in any case.
 */
export function chooseWorkHome(records: RunRecords): void {
  if (process.env.ENBANC_HOME || !realpathSync(records.home).includes('/.')) return;
  const folder = join(homedir(), 'enbanc-work');
  // The name may be taken by a file or a repository of the user's.
  const isUsable =
    isWritable(existsSync(folder) ? `${folder}/` : homedir()) && !existsSync(join(folder, '.git'));
  if (isUsable) writeFileSync(records.workHomeNote, folder, { flush: true });
}

/** The folders to remove once they are empty, the innermost first, so that nothing stays in the user's sight. */
export function workFolders({ home, workHome, copies, sideWorktrees }: RunRecords): string[] {
  if (workHome === home) return [];
  return [sideWorktrees, dirname(sideWorktrees), dirname(copies), join(workHome, 'worktrees'), workHome];
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
