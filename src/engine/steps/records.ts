import type { Pass } from '../pass.ts';
import type { RecordFiles } from '../ports.ts';
import type { RunState } from '../state.ts';
import { step } from './step.ts';

const PREFIX = 'records/';

/** Writes a protocol's own files. They are in no snapshot, so the journal keeps them for a rewind. */
export async function writeRecords(pass: Pass, key: string, files: RecordFiles): Promise<void> {
  await step(pass, PREFIX + key, async () => {
    await pass.ports.workspace.writeRecords(files);
    return files;
  });
}

/** The protocol's files as the steps that still stand have left them. */
export function standingRecords({ steps }: RunState): RecordFiles {
  const writes = [...steps].filter(([key]) => key.startsWith(PREFIX));
  return Object.assign({}, ...writes.map(([, { result }]) => result));
}
