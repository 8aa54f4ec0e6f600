import type { RecordFiles } from '../ports.ts';
import { recordsKey } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { nextKey, type Scope } from './scope.ts';
import { step } from './step.ts';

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
    await execution.ports.workspace.writeRecords(files);
    return files;
  });
}

/** The protocol's files as the steps that still stand have left them. */
export function standingRecords({ steps }: RunState): RecordFiles {
  const writes = [...steps].filter(([key]) => key.startsWith(recordsKey('')));
  return Object.assign({}, ...writes.map(([, { result }]) => result));
}
