import type { RecordFiles } from '../ports.ts';
import type { RunState } from '../state/state.ts';
import type { Execution } from './execution.ts';
import { step } from './step.ts';

const PREFIX = 'records/';

/** Writes a protocol's own files. They are in no snapshot, so the journal keeps them for a rewind. */
export async function writeRecords(execution: Execution, key: string, files: RecordFiles): Promise<void> {
  await step(execution, PREFIX + key, async () => {
    await execution.ports.workspace.writeRecords(files);
    return files;
  });
}

/** The protocol's files as the steps that still stand have left them. */
export function standingRecords({ steps }: RunState): RecordFiles {
  const writes = [...steps].filter(([key]) => key.startsWith(PREFIX));
  return Object.assign({}, ...writes.map(([, { result }]) => result));
}
