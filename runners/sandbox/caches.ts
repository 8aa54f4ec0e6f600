import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { findProgram } from '../agents/find-program.ts';
import { homeOf, xdgFolder } from '../agents/settings-files.ts';
import type { Environment } from '../contract.ts';

/** The folders that a program keeps outside `~/.cache`. `DATA` and `STATE` stand for XDG's, and the rest are in the home. */
const FOLDERS: Record<string, string[]> = {
  npm: ['.npm'],
  pnpm: ['DATA/pnpm', 'STATE/pnpm', '.pnpm-store'],
  yarn: ['.yarn', 'DATA/yarn'],
  bun: ['.bun/install'],
  'node-gyp': ['.node-gyp'],
  uv: ['DATA/uv'],
  pipenv: ['DATA/virtualenvs'],
  hatch: ['DATA/hatch'],
  conda: ['.conda'],
  cargo: ['.cargo'],
  rustup: ['.rustup'],
  go: ['go/pkg'],
  java: ['.m2', '.gradle'],
  kotlinc: ['.konan', 'DATA/kotlin'],
  sbt: ['.sbt', '.ivy2'],
  dotnet: ['.nuget', '.dotnet', 'DATA/NuGet'],
  bundle: ['.bundle', '.gem', 'DATA/gem'],
  composer: ['.composer/cache'],
  dart: ['.pub-cache', '.dart-tool'],
  mix: ['.hex', '.mix'],
  cabal: ['.cabal', 'STATE/cabal'],
  stack: ['.stack'],
  swift: ['.swiftpm'],
  julia: ['.julia'],
  conan: ['.conan2'],
  ccache: ['.ccache'],
  mise: ['STATE/mise'],
};

/** Those that move a cache. */
const VARIABLES = [
  ...['npm_config_cache', 'NPM_CONFIG_CACHE', 'PNPM_HOME', 'YARN_CACHE_FOLDER', 'COREPACK_HOME'],
  ...['BUN_INSTALL_CACHE_DIR', 'DENO_DIR', 'PLAYWRIGHT_BROWSERS_PATH'],
  ...['PIP_CACHE_DIR', 'UV_CACHE_DIR', 'POETRY_CACHE_DIR', 'PRE_COMMIT_HOME', 'PYTHONPYCACHEPREFIX'],
  ...['CARGO_HOME', 'CARGO_TARGET_DIR', 'RUSTUP_HOME', 'SCCACHE_DIR', 'CCACHE_DIR', 'GOCACHE', 'GOMODCACHE'],
  ...['GRADLE_USER_HOME', 'NUGET_PACKAGES', 'GEM_HOME', 'COMPOSER_CACHE_DIR', 'PUB_CACHE'],
];

/** The caches of the common toolchains: those that exist, and those that an installed program would make. */
export function cacheFolders(env: Environment): string[] {
  const usual = Object.entries(FOLDERS).flatMap(([program, folders]) => {
    const isInstalled = findProgram(program, env, '/') !== null;
    return folders.map((folder) => locate(folder, env)).filter((path) => isInstalled || existsSync(path));
  });
  const goPaths = env.GOPATH?.split(delimiter).map((path) => join(path, 'pkg')) ?? [];
  const moved = [...VARIABLES.flatMap((name) => env[name] ?? []), ...goPaths];
  return [xdgFolder(env, 'CACHE'), ...usual, ...moved].filter((path) => isAbsolute(path));
}

export function temporaryFolders(env: Environment): string[] {
  const named = [env.TMPDIR, env.TMP, env.TEMP, env.XDG_RUNTIME_DIR].flatMap((path) => path ?? []);
  return ['/tmp', '/var/tmp', ...named].filter((path) => isAbsolute(path));
}

function locate(folder: string, env: Environment): string {
  const [first, ...rest] = folder.split('/');
  if (first === 'DATA' || first === 'STATE') return join(xdgFolder(env, first), ...rest);
  return join(homeOf(env), folder);
}
