import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** Where `execvp` looks when there is no PATH. */
const DEFAULT_PATH = '/usr/bin:/bin';

/** The absolute path of an executable, given as a path from `cwd` or as a name on the PATH. */
export function findProgram(
  program: string,
  env: Record<string, string | undefined>,
  cwd: string,
): string | null {
  const folders = program.includes('/') ? [''] : (env.PATH ?? DEFAULT_PATH).split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isExecutable) ?? null;
}

function isExecutable(path: string): boolean {
  try {
    // Most paths do not exist, and an exception for each costs more than the look.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
