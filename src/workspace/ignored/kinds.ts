import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { parentOf, parentsOf } from '../paths.ts';

/** What an ignored file or folder is for, as far as its name and place tell. */
export type IgnoredKind =
  /** What a package manager installs. Nothing but an install should change it. */
  | 'dependencies'
  /** A compiler's working folder. It saves time, and every build writes to it. */
  | 'compiled'
  | 'output'
  | 'cache'
  | 'other';

const DEPENDENCIES = new Set([
  'node_modules',
  'bower_components',
  '.yarn',
  '.pnp.cjs',
  '.pnp.loader.mjs',
  '.venv',
  'venv',
  '__pypackages__',
  'vendor',
  '.bundle',
  'deps',
  'Pods',
]);

const COMPILED = /^(target|_build|\.build|\.gradle|\.stack-work|dist-newstyle|zig-out)$/;
const OUTPUT = /^(dist|build|out|output|bin|obj|_site|\.next|\.nuxt|\.output|\.svelte-kit|cmake-build-.*)$/;
const GENERATED = /^(_*generated_*|gen|.*\.egg-info)$/;
const MANIFESTS = [
  'package.json',
  'Cargo.toml',
  'pyproject.toml',
  'setup.py',
  'pom.xml',
  'mix.exs',
  'go.mod',
];

/** What merely running the tools leaves behind, also inside a dependency folder. */
const CACHE =
  /^(__pycache__|\.(cache|vite|vite-temp|vitest|tmp|turbo|parcel-cache|nyc_output|tox|nox|hypothesis|eslintcache|coverage|DS_Store)|\.\w+_cache|.*\.(pyc|tsbuildinfo|swp))$/;
/** The same, under names that a package may use for its own files. */
const LEFTOVER = /^(coverage|htmlcov|test-results|playwright-report|.*\.log)$/;
/** What a tool's report has at its top, beside the scripts of its pages. */
const REPORT = /\.(html|info|xml)$|^(coverage-\w+|\.last-run|status)\.json$/;

/** Lockfiles, and the manifests that stand in for them in a project that has none. */
const LOCKFILE =
  /(^|\/)([^/]+\.(lock|lockb|lockfile)|[^/]+-lock\.(json|yaml)|npm-shrinkwrap\.json|package\.json|go\.(sum|mod)|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*(\/[^/]+)?\.txt|Gemfile)$/;

const BINARY = /\.(so(\.\d+)*|dylib|dll|exe|node|wasm|o|a|rlib|class|jar|beam|pyd)$/;
const CODE = /\.([cm]?[jt]sx?|map|css|html|pyi?|rb|go|rs|[ch](pp|c)?|java|kt|cs|php|swift|dart)$/;
const SECRET =
  /^\.env|\.env$|secret|credential|passw|\.(pem|key|p12|pfx|jks|keystore|tfvars|tfstate|kdbx)$|^id_(rsa|dsa|ecdsa|ed25519)|^\.(npmrc|pypirc|netrc|pgpass)$/i;
const LOCAL_SETTINGS =
  /(^|[._-])(config|conf|settings|local|private|env|environment|keys?|tokens?|auth)([._-]|$)/i;

/** Any name of the path counts, for rules that ignore only a part, such as `vendor/bundle`. */
export function kindOf(root: string, path: string): IgnoredKind {
  const name = basename(path);
  if (isCacheName(name)) return 'cache';
  const steps = [...parentsOf(path), path];
  if (steps.some((step) => isDependencyName(basename(step)))) return 'dependencies';
  if (existsSync(join(root, path, 'pyvenv.cfg'))) return 'dependencies';
  if (LEFTOVER.test(name) && !holdsSource(join(root, path))) return 'cache';
  // `src/build/` is as likely to be source that an ignore rule catches by accident.
  const isAtProjectTop = (step: string): boolean =>
    parentOf(step) === '' || MANIFESTS.some((manifest) => existsSync(join(root, parentOf(step), manifest)));
  const has = (pattern: RegExp): boolean =>
    steps.some((step) => pattern.test(basename(step)) && isAtProjectTop(step));
  if (has(COMPILED)) return 'compiled';
  return has(OUTPUT) || steps.some((step) => GENERATED.test(basename(step))) ? 'output' : 'other';
}

/** A rule such as `coverage` also catches `lib/coverage/`, which may be a module. */
function holdsSource(folder: string): boolean {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names.some(isCodeName) && !names.some((name) => REPORT.test(name));
}

export function isDependencyName(name: string): boolean {
  return DEPENDENCIES.has(name);
}

export function isCacheName(name: string): boolean {
  return CACHE.test(name);
}

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path);
}

/** A patch file changes what is installed too, and no lockfile need record it. */
export function decidesInstall(path: string): boolean {
  return isLockfile(path) || /(^|\/)patches\/[^/]+\.patch$/.test(path);
}

export function isBinaryName(path: string): boolean {
  return BINARY.test(path);
}

export function isSecretName(path: string): boolean {
  return path.split('/').some((name) => SECRET.test(name));
}

export function isCodeName(path: string): boolean {
  return CODE.test(path);
}

/** Such as `config.js` or `local_settings.py`. A document about settings holds none. */
export function isSettingsName(path: string): boolean {
  return LOCAL_SETTINGS.test(basename(path)) && !/\.(md|txt)$/.test(path);
}

/** `config`, for `src/config.ts` and for the `config.d.ts` and `config.js.map` that are made of it. */
export function stemOf(path: string): string {
  return basename(path, extname(path)).replace(/\.(d|js)$/, '');
}
