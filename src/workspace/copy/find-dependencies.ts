import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { WorkspaceError } from '../error.ts';
import { isWithin, parentsOf, repositoryPath } from '../paths.ts';
import { isBuildName, isCacheName, isDependencyName, isLockfile } from './dependency-names.ts';
import { listIgnored } from './ignored.ts';
import { takeInventory } from './inventory.ts';
import { collides, type Layout } from './layout.ts';
import type { Site } from './site.ts';

export type Dependencies = {
  /** Ignored paths to bring, from the root. */
  copy: string[];
  /** Installs the dependencies, in place of copying the usual folders. */
  setup: ((cwd: string) => Promise<void>) | null;
};

/** Something of the user's that a copy needs. */
export type Original = {
  path: string;
  /** Where it really is, since the path may be a link. */
  source: string;
  /** Changes when it has to be copied again. */
  version: string;
};

export async function findOriginals(site: Site, layout: Layout, wishes: Dependencies): Promise<Original[]> {
  const ignored = await listIgnored(site.store);
  const asked = wishes.copy.map(checkedPath);
  const wanted = [...asked, ...ignored.filter((path) => asked.some((folder) => isWithin(path, folder)))];
  if (wishes.setup === null) {
    wanted.push(...layout.dependencyLinks, ...ignored.filter((path) => isUsualDependency(site.root, path)));
  }
  const paths = new Set(wanted.filter((path) => !collides(layout, path)));
  const outermost = [...paths].filter((path) => !parentsOf(path).some((parent) => paths.has(parent)));
  const lockfiles = lockfilesVersion(layout);
  const originals: Original[] = [];
  for (const path of outermost) {
    const source = await realpath(join(site.root, path)).catch(() => null);
    if (source === null || isWithin(site.root, source) || isWithin(site.folder, source)) continue;
    const contents = isBuildName(basename(path)) ? '' : await contentsVersion(source);
    originals.push({ path, source, version: digest([lockfiles, source, contents]) });
  }
  return originals;
}

export function lockfilesVersion({ files }: Layout): string {
  const lockfiles = [...files.values()].filter(({ path }) => isLockfile(path));
  return digest(lockfiles.flatMap(({ path, blob }) => [path, blob]));
}

/** A folder is known by its files' names, which show an install that no lockfile records, or half of one. */
async function contentsVersion(source: string): Promise<string> {
  const stats = await stat(source).catch(() => null);
  if (!stats?.isDirectory()) return `${stats?.size} ${stats?.mtimeMs}`;
  const inventory = await takeInventory(source, '');
  return digest([...inventory.keys()].sort());
}

/** Any name of the path counts, for rules that ignore only a part, such as `vendor/bundle`. */
function isUsualDependency(root: string, path: string): boolean {
  if (isCacheName(basename(path))) return false;
  return path.split('/').some(isDependencyName) || existsSync(join(root, path, 'pyvenv.cfg'));
}

function checkedPath(path: string): string {
  const checked = repositoryPath(path);
  if (checked !== null && !checked.split('/').includes('.git')) return checked;
  throw new WorkspaceError(
    `"${path}" cannot be brought into a review copy or worktree. ` +
      'In workspace.copy, give paths below the repository\'s root and outside .git, such as ".env".',
  );
}

function digest(parts: string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('hex');
}
