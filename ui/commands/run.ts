import { readTextFile } from '../../src/engine/text-file.ts';
import { errorMessage, UsageError } from '../../src/engine/usage-error.ts';
import { planRun } from '../../src/host/planning.ts';
import type { RunFlags } from '../flags.ts';
import { requestFrom, start } from '../launch/start.ts';

export async function run(
  argument: string | undefined,
  flags: RunFlags & { taskFile?: string },
): Promise<number> {
  const task = readTask(argument, flags.taskFile).trim();
  if (task === '' && flags.taskFile !== undefined) {
    throw new UsageError(`The task in ${flags.taskFile} is empty. Say there what to do.`);
  }
  return start(await planRun({ ...requestFrom(flags), task, cwd: process.cwd() }), flags);
}

export function readTask(argument: string | undefined, file: string | undefined): string {
  if (file === undefined) return argument ?? '';
  if (argument !== undefined) {
    throw new UsageError('There is a task and a --task-file. Give only one of them.');
  }
  try {
    return readTextFile(file === '-' ? 0 : file);
  } catch (error) {
    throw new UsageError(`The task file ${file} cannot be read (${errorMessage(error)}). Check the path.`);
  }
}
