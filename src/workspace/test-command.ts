import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';

const manifestSchema = z.object({
  scripts: z.object({ test: z.string().optional() }).optional(),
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

/** The project's usual test command, judged by the files in the folder. Runs nothing. */
export function proposeCheck(dir: string): string | null {
  for (const propose of [node, cargo, go, pytest, maven, gradle, ruby, make]) {
    const command = propose(resolve(dir));
    if (command !== null) return command;
  }
  return null;
}

export function isPlaceholderScript(script: string): boolean {
  return PLACEHOLDER.test(script);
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

function pytest(dir: string): string | null {
  const configs = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'];
  const names = ['.', 'test', 'tests'].flatMap((folder) => list(dir, folder));
  const usesPytest =
    configs.some((config) => /\bpytest\b/.test(read(dir, config))) ||
    names.some((name) => /^(pytest\.ini|(conftest|test_.*|.*_test)\.py)$/.test(name));
  if (!usesPytest) return null;
  if (has(dir, 'uv.lock')) return 'uv run pytest';
  if (has(dir, 'poetry.lock')) return 'poetry run pytest';
  const venv = ['.venv', 'venv'].find((name) => has(dir, `${name}/bin/python`));
  return `${venv === undefined ? 'python3' : `${venv}/bin/python`} -m pytest`;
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

function make(dir: string): string | null {
  const makefiles = ['GNUmakefile', 'makefile', 'Makefile'];
  return makefiles.some((name) => /^test[ \t]*:(?!:?=)/m.test(read(dir, name))) ? 'make test' : null;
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
