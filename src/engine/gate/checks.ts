import { listed } from '../../base/quantities.ts';
import type { CheckResult } from '../evidence-vocabulary.ts';
import type { FolderPort } from '../ports.ts';
import type { Execution } from '../scope/execution.ts';
import type { Snapshot } from '../vocabulary.ts';

const MOST_RUNS = 3;

export interface Checked {
  results: CheckResult[];
  snapshot: Snapshot;
  /** The files as the author left them. */
  authoredTree: string;
  /** All the paths that are known to be the checks' own output. */
  generated: string[];
}

/**
 * Runs the checks until their results belong to the snapshot. A file that changes while they run, by a
 * formatter or by an editor's save, has not been checked as it now is, so they run again.
 */
export async function checkUntilSettled(
  execution: Execution,
  folder: FolderPort,
  label: string,
  known: string[],
): Promise<Checked> {
  const { workspace } = execution.ports;
  const generated = new Set(known);
  const authoredTree = await folder.currentTree();
  let before = authoredTree;
  for (let run = 1; ; run++) {
    const results = await folder.runChecks(execution.signal);
    const snapshot = await folder.snapshot(label);
    const changes = snapshot.tree === before ? [] : await workspace.changes(before, snapshot.tree);
    const unexplained = changes.filter(({ path }) => !generated.has(path));
    const added = unexplained.filter(({ status }) => status === 'added');
    for (const { path } of added) generated.add(path);

    // Checks that leave a file of a new name every time would never stand still.
    const isSettled = unexplained.length === (run > 1 ? added.length : 0);
    if (isSettled) return { results, snapshot, authoredTree, generated: [...generated] };
    if (run === MOST_RUNS) {
      const paths = listed(unexplained.map(({ path }) => path));
      throw new Error(
        `Files keep changing while the checks run: ${paths}. Stop whatever writes them, or ignore them in git.`,
      );
    }
    before = snapshot.tree;
  }
}
