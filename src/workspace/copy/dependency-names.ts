/** What package managers install into. Nothing but an install should change these. */
const INSTALLED = new Set([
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

/** Compiled dependencies. They save time, and every build writes to them. */
const BUILT = new Set(['target', '_build']);

/** What merely running the tests writes into an installed folder. */
const CACHES = new Set(['__pycache__', '.cache', '.vite', '.vite-temp', '.vitest', '.tmp', '.DS_Store']);

/** Lockfiles, and the manifests that stand in for them in a project that has none. */
const LOCKFILE =
  /(^|\/)([^/]+\.(lock|lockb|lockfile)|[^/]+-lock\.(json|yaml)|npm-shrinkwrap\.json|package\.json|go\.(sum|mod)|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*(\/[^/]+)?\.txt|Gemfile)$/;

export function isDependencyName(name: string): boolean {
  return INSTALLED.has(name) || BUILT.has(name);
}

export function isBuildName(name: string): boolean {
  return BUILT.has(name);
}

export function isCacheName(name: string): boolean {
  return CACHES.has(name);
}

export function isLockfile(path: string): boolean {
  return LOCKFILE.test(path);
}
