import type { RecordFiles } from '../ports.ts';
import { recordsKey } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Execution } from './execution.ts';
import { nextKey, type Scope } from './scope.ts';
import { step } from './step.ts';

/** The memo of the protocol's files that did not exist before the run wrote them. */
const CREATED = 'records/created';

export async function giveReport(scope: Scope, markdown: string): Promise<void> {
  const { execution } = scope.play;
  const key = nextKey(scope, 'report');
  if (execution.finished(key)) return;
  await execution.catchUp();
  execution.record({ type: 'report.given', key, markdown: String(markdown) });
}

/** Writes a protocol's own files. They are in no snapshot, so the journal keeps them for a rewind. */
export async function writeRecords(scope: Scope, files: RecordFiles): Promise<void> {
  const { execution } = scope.play;
  await step(execution, nextKey(scope, 'write', recordsKey), async () => {
    // A task's roles find them where they would in a run of their own. The checkout keeps them after the task.
    const created = await execution.ports.workspace.writeRecords(
      files,
      scope.fork?.task ? scope.fork.worktree : undefined,
    );
    if (!scope.fork?.task) removeOnRewind(execution, created);
    return files;
  });
}

/** Has a rewind remove these files, unless a `write` that still stands holds them. */
export function removeOnRewind({ state, log }: Execution, paths: string[]): void {
  const value = [...new Set([...createdRecords(state), ...paths])];
  if (paths.length > 0) log.record({ type: 'memo.kept', name: CREATED, value });
}

/** The protocol's files as the steps that still stand have left them. */
export function standingRecords(state: RunState): RecordFiles {
  const writes = [...state.steps].filter(([key]) => key.startsWith(recordsKey('')));
  const absent = Object.fromEntries(createdRecords(state).map((path) => [path, null]));
  return Object.assign(absent, ...writes.map(([, { result }]) => result));
}

function createdRecords({ memos }: RunState): string[] {
  return (memos.get(CREATED) as string[] | undefined) ?? [];
}
