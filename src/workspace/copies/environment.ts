import { existsSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { isWithin } from '../paths.ts';

/** Git sets these for its hooks. They would aim any other git, such as a test's, at the user's repository. */
const GIT_LOCATION =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|(INTERNAL_SUPER_)?PREFIX|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|QUARANTINE_PATH|CONFIG)$/;

/** An activated virtual environment, and its like. */
const SEARCH_PATHS = ['PATH', 'VIRTUAL_ENV', 'PYTHONPATH', 'NODE_PATH'];

export function withoutGitLocation(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(inherited).filter(([name]) => !GIT_LOCATION.test(name)));
}

/** The environment for a program in a copy, with nothing that leads back to the checkouts that it was made from. */
export function copyEnvironment(
  inherited: NodeJS.ProcessEnv,
  roots: string[],
  copy: string,
): NodeJS.ProcessEnv {
  const variables = withoutGitLocation(inherited);
  const counterpartOf = (path: string): string | null => {
    const root = roots.find((each) => isWithin(path, each));
    return root === undefined ? null : join(copy, relative(root, path));
  };
  const moved = (path: string): string => {
    const counterpart = counterpartOf(path) ?? path;
    return existsSync(counterpart) ? counterpart : path;
  };
  // `uv run` would install the copy's project in the user's environment.
  const shared = sharedUvEnvironment(variables);
  if (shared !== null) variables.UV_PROJECT_ENVIRONMENT = counterpartOf(shared) ?? '.venv';
  for (const name of SEARCH_PATHS) {
    const value = variables[name];
    if (value !== undefined) variables[name] = value.split(delimiter).map(moved).join(delimiter);
  }
  // Without its `.git`, git would look for a repository above the copy.
  return { ...variables, GIT_CEILING_DIRECTORIES: dirname(copy) };
}

/** The environment that uv is told to use wherever the project is. */
export function sharedUvEnvironment({ UV_PROJECT_ENVIRONMENT: path = '' }: NodeJS.ProcessEnv): string | null {
  return /^(\/|\.\.\/)/.test(path) ? path : null;
}
