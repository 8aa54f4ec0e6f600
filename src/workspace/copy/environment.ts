import { existsSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { isWithin } from '../paths.ts';

/** Set by git for its hooks. They would aim a reviewer's git at the user's repository. */
const GIT_LOCATION = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

/** An activated virtual environment, and its like. */
const SEARCH_PATHS = ['PATH', 'VIRTUAL_ENV', 'PYTHONPATH', 'NODE_PATH'];

export function copyEnvironment(inherited: NodeJS.ProcessEnv, root: string, copy: string): NodeJS.ProcessEnv {
  const variables = Object.fromEntries(
    Object.entries(inherited).filter(([name]) => !GIT_LOCATION.test(name)),
  );
  const moved = (path: string): string => {
    const counterpart = join(copy, relative(root, path));
    return isWithin(path, root) && existsSync(counterpart) ? counterpart : path;
  };
  for (const name of SEARCH_PATHS) {
    const value = variables[name];
    if (value !== undefined) variables[name] = value.split(delimiter).map(moved).join(delimiter);
  }
  // Without its `.git`, git would look for a repository above the copy.
  return { ...variables, GIT_CEILING_DIRECTORIES: dirname(copy) };
}
