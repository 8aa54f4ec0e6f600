import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isWithin, parentOf } from '../paths.ts';
import { copyEnvironment, sharedUvEnvironment } from './environment.ts';

/** A project whose tool keeps its virtual environment elsewhere, and finds it by the project's path. */
export type PythonProject = { folder: string; question: string };

/** These tools prefer an environment of this name in the project's folder, so a copy gets its own there. */
export const OWN_ENVIRONMENT = '.venv';

const TOOLS = [
  { file: 'poetry.lock', question: 'poetry --no-plugins --no-ansi env info --path' },
  { file: 'Pipfile', question: 'PIPENV_DONT_LOAD_ENV=1 pipenv --venv' },
];
const UV = { file: 'uv.lock', question: 'cd "$UV_PROJECT_ENVIRONMENT" && pwd' };
const MANIFESTS = ['pyproject.toml', 'Pipfile'];

/** Those among a snapshot's files. A library's `poetry.lock` is often ignored, so it is looked for in `root`. */
export function findPythonProjects(root: string, files: Iterable<string>): PythonProject[] {
  const folders = new Set([...files].filter((path) => MANIFESTS.includes(basename(path))).map(parentOf));
  return [...folders].flatMap((folder) => {
    const tool = toolOf(root, folder);
    return tool && !existsSync(join(root, folder, OWN_ENVIRONMENT))
      ? { folder, question: tool.question }
      : [];
  });
}

/** The virtual environment that an answer to a project's `question` names, among the tool's notices. */
export function environmentIn(answer: string): string | null {
  return answer.split(/\r?\n/).find((line) => line.startsWith('/') && settingsOf(line) !== null) ?? null;
}

/** Overrules what would lead the tools past the environment that the innermost project in `folders` has got in a copy. */
export function withOwnEnvironment(
  env: NodeJS.ProcessEnv,
  root: string,
  copy: string,
  folders: string[],
): NodeJS.ProcessEnv {
  const folder = folders.findLast((each) => toolOf(root, each));
  if (folder === undefined || existsSync(join(root, folder, OWN_ENVIRONMENT))) return env;
  const own = join(copy, folder, OWN_ENVIRONMENT);
  const settings = settingsOf(own);
  if (settings === null) return env;
  // Both tools prefer an activated environment, and would install the copy's project in the user's.
  const activated = env.VIRTUAL_ENV && settingsOf(env.VIRTUAL_ENV) === settings ? [env.VIRTUAL_ENV] : [];
  const moved = copyEnvironment(env, activated, own);
  return { ...moved, POETRY_VIRTUALENVS_IN_PROJECT: 'true', PIPENV_VENV_IN_PROJECT: '1' };
}

function toolOf(root: string, folder: string): (typeof TOOLS)[number] | undefined {
  const shared = sharedUvEnvironment(process.env);
  const tools = shared === null || isWithin(shared, root) ? TOOLS : [...TOOLS, UV];
  return tools.find(({ file }) => existsSync(join(root, folder, file)));
}

function settingsOf(environment: string): string | null {
  const file = join(environment, 'pyvenv.cfg');
  return existsSync(file) ? readFileSync(file, 'utf8') : null;
}
