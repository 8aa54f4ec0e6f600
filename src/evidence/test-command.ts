import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { shellWord } from '../base/shell-word.ts';
import { statsAt } from '../workspace/folders.ts';
import { childPath, parentOf, parentsOf } from '../workspace/paths.ts';

const manifestSchema = z.object({
  scripts: z.object({ test: z.string().optional(), build: z.string().optional() }).optional(),
  packageManager: z.string().optional(),
});

/** What `npm init` writes, and other scripts that test nothing. */
const PLACEHOLDER = /^\s*(echo\b[^&;|]*((&&|;)\s*exit \d+)?|exit \d+|true|:)?\s*$/;

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

type Proposer = (dir: string, installedIn: string) => string | null;

const ECOSYSTEMS: Proposer[] = [node, cargo, go, python, maven, gradle, ruby];
/** Folders whose tests are not the project's own. */
const NO_PROJECT =
  /^(\..*|_.*|node_modules|vendor|third[-_]?party|extern(al)?|deps|examples?|samples?|demos?|docs?|templates?|fixtures?|test(s|data)?|spec|dist|build|target|v?env)$/i;
const DEEPEST_SUBPROJECT = 2;

/**
 * The project's test commands, one for each suite, judged by the files in the folder. Runs nothing.
 * Where those are only a commit's files, `installedIn` is the same folder in the user's checkout.
 */
export function proposeChecks(folder: string, installedIn = folder): string[] {
  const dir = resolve(folder);
  const subprojects = listSubfolders(dir, '', DEEPEST_SUBPROJECT);
  const own = ECOSYSTEMS.flatMap((propose) => propose(dir, installedIn) ?? []);
  const makefile = readMakefile(dir);
  const hasTarget = /^test[ \t]*:(?!:?=)/m.test(makefile);
  if (hasTarget && own.length === 0) return ['make test'];
  // A suite at the top is taken to cover the packages of its ecosystem below it.
  const below = ECOSYSTEMS.filter((propose) => propose(dir, installedIn) === null).flatMap((propose) =>
    proposeBelow(subprojects, (path) => propose(join(dir, path), join(installedIn, path))),
  );
  const isWrapper = own.some((command) => makefile.includes(runnerOf(command)));
  return [...own, ...below, ...(hasTarget && !isWrapper ? ['make test'] : [])];
}

/** The command that makes the project's build output, where its tests do not. */
export function proposeBuild(dir: string): string | null {
  if (!isPlaceholderScript(readManifest(dir).scripts?.build ?? '')) return `${packageManager(dir)} run build`;
  const makefile = readMakefile(dir);
  const target = ['build', 'all'].find((name) => new RegExp(`^${name}[ \\t]*:(?!:?=)`, 'm').test(makefile));
  return target ? `make ${target}` : null;
}

export function isPlaceholderScript(script: string): boolean {
  return PLACEHOLDER.test(script);
}

function proposeBelow(subfolders: string[], propose: (folder: string) => string | null): string[] {
  const suites = new Map<string, string>();
  for (const folder of subfolders) {
    const isCovered = parentsOf(folder).some((parent) => suites.has(parent));
    const command = isCovered ? null : propose(folder);
    if (command !== null) suites.set(folder, command);
  }
  return [...suites].map(([folder, command]) => `cd ${shellWord(`./${folder}`)} && ${command}`);
}

/** Parents first. Another repository, such as a submodule, is another project. */
function listSubfolders(dir: string, folder: string, depth: number): string[] {
  if (depth === 0) return [];
  return list(dir, folder)
    .filter((name) => !NO_PROJECT.test(name))
    .map((name) => childPath(folder, name))
    .filter((path) => statsAt(dir, path)?.isDirectory() && !has(dir, `${path}/.git`))
    .flatMap((path) => [path, ...listSubfolders(dir, path, depth - 1)]);
}

function runnerOf(command: string): string {
  return /pytest|unittest|rspec|rake/.exec(command)?.[0] ?? command.split(' ', 2).join(' ');
}

function node(dir: string): string | null {
  if (isPlaceholderScript(readManifest(dir).scripts?.test ?? '')) return null;
  const manager = packageManager(dir);
  // `bun test` is Bun's own runner, not the script.
  return manager === 'bun' ? 'bun run test' : `${manager} test`;
}

/** A workspace's package has its lockfile further up. */
function packageManager(dir: string): string {
  const declared = readManifest(dir).packageManager?.match(/^(npm|pnpm|yarn|bun)@/)?.[1];
  const locked = Object.entries(LOCKFILES).find(([lockfile]) => has(dir, lockfile))?.[1];
  const isTop = has(dir, '.git') || dirname(dir) === dir;
  return declared ?? locked ?? (isTop ? 'npm' : packageManager(dirname(dir)));
}

function cargo(dir: string): string | null {
  if (!has(dir, 'Cargo.toml')) return null;
  return /^\[workspace\]/m.test(read(dir, 'Cargo.toml')) ? 'cargo test --workspace' : 'cargo test';
}

function go(dir: string): string | null {
  return has(dir, 'go.mod') ? 'go test ./...' : null;
}

function python(dir: string, installedIn: string): string | null {
  const configs = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];
  const paths = ['', 'test', 'tests'].flatMap((folder) =>
    list(dir, folder).map((name) => childPath(folder, name)),
  );
  const tests = paths.filter((path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path));
  const namesPytest =
    paths.some((path) => /(^|\/)(pytest\.ini|conftest\.py)$/.test(path)) ||
    configs.some((config) => /\bpytest\b/.test(read(dir, config)));
  if (!namesPytest && tests.length === 0) return null;

  const isUnittest = (path: string): boolean => {
    const source = read(dir, path);
    return /(^|\/)test_/.test(path) && /\bTestCase\b/.test(source) && !/\bpytest\b|^def test/m.test(source);
  };
  const [folder = '', ...otherFolders] = new Set(tests.map(parentOf));
  const usesPytest = namesPytest || otherFolders.length > 0 || !tests.every(isUnittest);
  const start = folder === '' ? '' : ` -s ${folder}${has(dir, `${folder}/__init__.py`) ? ' -t .' : ''}`;
  const runner = usesPytest ? 'pytest' : `unittest discover${start}`;
  const manager = ['uv', 'poetry'].find((name) => has(dir, `${name}.lock`));
  if (manager) return `${manager} run ${usesPytest ? '' : 'python -m '}${runner}`;
  const venv = ['.venv', 'venv'].find((name) => has(installedIn, `${name}/bin/python`));
  return `${venv === undefined ? 'python3' : `${venv}/bin/python`} -m ${runner}`;
}

function maven(dir: string): string | null {
  if (!has(dir, 'pom.xml')) return null;
  return has(dir, 'mvnw') ? './mvnw test' : 'mvn test';
}

function gradle(dir: string): string | null {
  if (!list(dir, '.').some((name) => /^(build|settings)\.gradle(\.kts)?$/.test(name))) return null;
  return has(dir, 'gradlew') ? './gradlew test' : 'gradle test';
}

function ruby(dir: string): string | null {
  const bundled = has(dir, 'Gemfile') ? 'bundle exec ' : '';
  if (has(dir, '.rspec') || has(dir, 'spec/spec_helper.rb')) return `${bundled}rspec`;
  if (has(dir, 'bin/rails')) return 'bin/rails test';
  return /TestTask|\btask\W+test\b/.test(read(dir, 'Rakefile')) ? `${bundled}rake test` : null;
}

function readMakefile(dir: string): string {
  return ['GNUmakefile', 'makefile', 'Makefile'].map((name) => read(dir, name)).find(Boolean) ?? '';
}

function readManifest(dir: string): z.infer<typeof manifestSchema> {
  try {
    return manifestSchema.parse(JSON.parse(read(dir, 'package.json').trim()));
  } catch {
    return {};
  }
}

function has(dir: string, path: string): boolean {
  return existsSync(join(dir, path));
}

function read(dir: string, path: string): string {
  try {
    return readFileSync(join(dir, path), 'utf8');
  } catch {
    return '';
  }
}

function list(dir: string, folder: string): string[] {
  try {
    return readdirSync(join(dir, folder));
  } catch {
    return [];
  }
}
