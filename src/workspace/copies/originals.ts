import { createHash } from 'node:crypto';
import { basename, dirname, relative } from 'node:path';
import { WorkspaceError } from '../error.ts';
import { withheldFromReviewers } from '../ignored/for-reviewers.ts';
import { decidesInstall, type IgnoredKind } from '../ignored/kinds.ts';
import { describeIgnored, type Ignored } from '../ignored/survey.ts';
import { childPath, isWithin, repositoryPath } from '../paths.ts';
import { collides } from '../snapshots/trees.ts';
import type { Layout } from './layout.ts';
import { findPythonProjects, OWN_ENVIRONMENT, type PythonProject } from './python-environments.ts';
import type { Site } from './site.ts';

/** What a copy gets beside the files of a snapshot. */
export type Wishes = {
  /** Authors and Enbanc's own checks get all that is ignored. Reviewers get nothing that may be a secret. */
  purpose: 'work' | 'review';
  /** Ignored paths to bring in any case, from the root. */
  copy: string[];
  /** Reviewers get the ignored files that it names. */
  task: string;
  /** Installs the dependencies, in place of copying the usual folders. */
  setup: ((cwd: string) => Promise<void>) | null;
  /** Finds the virtual environment that a project of the checkout has elsewhere. */
  locate?(project: PythonProject): Promise<string | null>;
};

/** Something ignored of the user's that a copy needs. */
export type Original = Pick<Ignored, 'path' | 'source' | 'kind'> & {
  /** Changes when it has to be copied again. */
  version: string;
  /** Files in it that stay behind. */
  except: string[];
  /** See `staysLink`. */
  isLink: boolean;
};

/** Every copy of one snapshot has the same listing of files. */
const lockfilesVersions = new WeakMap<Layout['files'], string>();

/** Chooses among the checkout's ignored files. `lacks` are those that a program in the copy may miss. */
export async function chooseOriginals(
  site: Site,
  layout: Layout,
  ignored: Ignored[],
  wishes: Wishes,
): Promise<{ originals: Original[]; lacks: string[] }> {
  const asked = wishes.copy.map(checkedPath);
  const isAsked = (path: string): boolean => asked.some((wish) => isWithin(path, wish));
  const shown = { git: site.store.git, tree: layout.tree, files: layout.files };
  const withheld =
    wishes.purpose === 'review' ? withheldFromReviewers(site.root, ignored, shown, wishes.task) : null;
  const lockfiles = lockfilesVersion(layout);
  const originals: Original[] = [];
  const lacks: string[] = [];

  const entries = await withUnlisted(site, ignored, [...asked, ...layout.dependencyLinks]);
  for (const entry of [...entries, ...(await environmentsElsewhere(site, layout, wishes))]) {
    const { path, source, kind, files, isTooLarge } = entry;
    if (collides(layout, path) || isWithin(site.folder, source)) continue;
    const isNeedless = kind === 'cache' || (wishes.setup !== null && isInstalled(kind));
    if (isNeedless && !isAsked(path)) continue;
    if (staysLink(site.root, entry, ignored)) {
      originals.push({ path, source, kind, except: [], version: source, isLink: true });
      continue;
    }
    const mayBeSecret = !isAsked(path) && !isInstalled(kind);
    const except = withheld && !isAsked(path) ? (await withheld(entry)).filter((file) => !isAsked(file)) : [];
    if (mayBeSecret && (isTooLarge || (except.length > 0 && except.length === files.size))) {
      lacks.push(path);
      continue;
    }
    for (const file of except) lacks.push(file);
    const version = digest([lockfiles, source, ...marksOf(entry), ...except]);
    originals.push({ path, source, kind, except, version, isLink: false });
  }
  return { originals, lacks };
}

/**
 * Whether it is a link to what a copy has in any case: the project's own files, or what is built or installed.
 * Under a rule such as `node_modules/*`, a workspace's link is an entry of its own, and its content
 * would be the checkout's version of the package.
 */
export function staysLink(root: string, { path, source }: Ignored, ignored: Ignored[]): boolean {
  const target = relative(root, source);
  if (target === path || !isWithin(source, root)) return false;
  const holder = ignored.find((entry) => isWithin(target, entry.path));
  return holder === undefined || holder.kind === 'output' || isInstalled(holder.kind);
}

export function lockfilesVersion({ files }: Layout): string {
  const known = lockfilesVersions.get(files);
  if (known !== undefined) return known;
  const marks: string[] = [];
  for (const { path, object } of files.values()) if (decidesInstall(path)) marks.push(path, object);
  const version = digest(marks);
  lockfilesVersions.set(files, version);
  return version;
}

/** Adds the paths that the survey does not stand for: those in a folder that no copy gets whole, and tracked links. */
async function withUnlisted({ root }: Site, ignored: Ignored[], paths: string[]): Promise<Ignored[]> {
  const entries = [...ignored];
  for (const path of paths) {
    const isListed = entries.some(
      (entry) =>
        isWithin(entry.path, path) ||
        (isWithin(path, entry.path) && (entry.files.size > 0 || staysLink(root, entry, ignored))),
    );
    const entry = isListed ? null : await describeIgnored(root, path);
    if (entry) entries.push(entry);
  }
  return entries;
}

/** They are copied like one in the checkout, so that no install in a copy reaches the user's. */
async function environmentsElsewhere({ root }: Site, layout: Layout, { locate }: Wishes): Promise<Ignored[]> {
  const entries: Ignored[] = [];
  for (const project of locate ? findPythonProjects(root, layout.files.keys()) : []) {
    const found = await locate?.(project);
    const entry = found && (await describeIgnored(dirname(found), basename(found)));
    if (entry) entries.push({ ...entry, path: childPath(project.folder, OWN_ENVIRONMENT) });
  }
  return entries;
}

function isInstalled(kind: IgnoredKind): boolean {
  return kind === 'dependencies' || kind === 'compiled';
}

/** Dependencies are known by their files' names, which show an install that no lockfile records, or half of one. */
function marksOf({ path, kind, files }: Ignored): string[] {
  const isByName = kind === 'dependencies' && !files.has(path);
  return [...files].map(([file, { size, mtimeMs }]) => (isByName ? file : `${file} ${size} ${mtimeMs}`));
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
