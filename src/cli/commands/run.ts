import { errorMessage, UsageError } from '../../base/errors.ts';
import { readTextFile, TooLargeError } from '../../base/text-file.ts';
import type { RunFlags } from '../flags.ts';
import { requestFrom, start } from '../launch/start.ts';

const LARGEST_TASK_MB = 8;
/** `/dev/stdin` cannot be opened when it is a socket, as it is under many process runners. */
const STANDARD_INPUT = ['-', '/dev/stdin'];

export async function run(
  argument: string | undefined,
  flags: RunFlags & { taskFile?: string },
): Promise<number> {
  const task = readTask(argument, flags.taskFile).trim();
  if (task === '' && flags.taskFile !== undefined) {
    throw new UsageError(`The task in ${flags.taskFile} is empty. Say there what to do.`);
  }
  return start({ ...requestFrom(flags), task, cwd: process.cwd() }, flags);
}

export function readTask(argument: string | undefined, file: string | undefined): string {
  if (file === undefined) return argument ?? '';
  if (argument !== undefined) {
    throw new UsageError('There is a task and a --task-file. Give only one of them.');
  }
  try {
    return readTextFile(STANDARD_INPUT.includes(file) ? 0 : file, LARGEST_TASK_MB);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof TooLargeError) {
      throw new UsageError(
        `The task file ${file} ${error.message}. Keep bulky material in the repository, and name it in the task.`,
      );
    }
    throw new UsageError(`The task file ${file} cannot be read (${errorMessage(error)}). Check the path.`);
  }
}
