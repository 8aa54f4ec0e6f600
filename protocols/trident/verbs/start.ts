import { UsageError } from 'enbanc';
import { chooseSlug } from './choose-slug.ts';

type DesignFlags = RunFlags & { taskFile?: string };

export function design(
  verb: 'new' | 'auto',
): (argument: string | undefined, flags: DesignFlags) => Promise<number> {
  return async (argument, flags) => {
    const given = readTask(argument, flags.taskFile).trim();
    const request = given || (isWatched(flags) ? await askLine('What should be designed?') : '');
    if (request === '') {
      throw new UsageError(
        `The request is empty. Say what to do, as in: enbanc trident ${verb} "add retries"`,
      );
    }
    return startRun(request, { verb }, flags);
  };
}

export async function apply(named: string | undefined, flags: RunFlags): Promise<number> {
  const { root } = await requireRepository(process.cwd());
  const slug = named ?? (isWatched(flags) ? await chooseSlug('apply', root) : undefined);
  // The request is in the task's files.
  return startRun('', { verb: 'apply', ...(slug === undefined ? {} : { slug }) }, flags);
}

async function startRun(task: string, options: Record<string, string>, flags: RunFlags): Promise<number> {
  if (flags.protocol !== undefined && flags.protocol !== 'trident') {
    throw new UsageError(`This command runs Trident. For ${flags.protocol}, use \`enbanc run --protocol\`.`);
  }
  const request = { ...requestFrom(flags), protocol: 'trident', task, options, cwd: process.cwd() };
  return start(await planRun(request), flags);
}
