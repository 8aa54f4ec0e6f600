import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasCode, WorkspaceError } from '../error.ts';
import { isFileOrLink, statsAt, walk } from '../folders.ts';
import { Git } from '../git/git.ts';
import { onDisk } from '../git/path-bytes.ts';
import { commonGitFolder } from '../git/repository.ts';
import { anyOf, childPath, parentOf } from '../paths.ts';

export type NestedRepository = {
  folder: string;
  git: Git;
  isSubmodule: boolean;
  /** Its index when the files were listed, as `parseIndex` reads it. */
  indexRecords: string[];
};

export type WorkingFiles = {
  /** Every file and link on disk that is tracked or not ignored, from the root. */
  files: string[];
  /** Those of them that no index has. */
  untracked: string[];
  /** The checkout itself, then the repositories nested in it. */
  repositories: NestedRepository[];
};

const SUBMODULE_MODE = '160000';
/** With `-v`, every record of `git ls-files` starts with a tag of this length. */
const UNTRACKED_TAG = '? ';
const PATHS_PER_TURN = 2000;

/**
 * The index is asked for names only, so none of its flags can hide an edit.
 * Submodules and nested repositories count as plain folders, each under its own ignore rules.
 */
export async function listWorkingFiles(root: string, exclude: string[] = []): Promise<WorkingFiles> {
  const found: WorkingFiles = { files: [], untracked: [], repositories: [] };
  const inspect = inspector(root);
  const isPlainFile = plainFileFinder(root, inspect);
  const isExcluded = anyOf(exclude);

  async function visit(repository: Omit<NestedRepository, 'indexRecords'>): Promise<void> {
    const { names, trackedCount, submodules, indexRecords } = await listNames(repository.git);
    found.repositories.push({ ...repository, indexRecords });
    for (const [count, name] of names.entries()) {
      if (count % PATHS_PER_TURN === 0) await setImmediate();
      const path = childPath(repository.folder, name);
      if (isExcluded(path)) continue;
      if (isPlainFile(path) || isFileOrLink(inspect(path))) {
        found.files.push(path);
        if (count >= trackedCount) found.untracked.push(path);
      } else if (inspect(path)?.isDirectory()) await visitFolder(path, submodules.has(name));
    }
  }

  async function visitFolder(folder: string, isSubmodule: boolean): Promise<void> {
    if (!isSubmodule && inspect(`${folder}/.git`) === null) return;
    const git = new Git(join(root, folder), {
      GIT_DIR: join(root, folder, '.git'),
      GIT_WORK_TREE: join(root, folder),
    });
    const common = await commonGitFolder(git).catch(() => null);
    // Another worktree of the same repository is someone else's work, and not ours to rewind.
    if (common === (await commonGitFolder(new Git(root)))) return;
    if (common !== null) return visit({ folder, git, isSubmodule });
    // A submodule that is not checked out can still hold files, and git would never mention them.
    for await (const { path, name, stats } of walk(root, folder, (entry) => entry.name !== '.git')) {
      if (name !== '.git' && isFileOrLink(stats)) found.files.push(path);
    }
  }

  await visit({ folder: '', git: new Git(root), isSubmodule: false });
  return found;
}

/** Tells what is at a path, as git sees it: nothing lies beyond a link. */
export function inspector(root: string): (path: string) => Stats | null {
  const realFolders = new Map([['', true]]);

  function isRealFolder(path: string): boolean {
    const real = realFolders.get(path) ?? inspect(path)?.isDirectory() ?? false;
    realFolders.set(path, real);
    return real;
  }

  function inspect(path: string): Stats | null {
    const parent = parentOf(path);
    try {
      return isRealFolder(parent) ? statsAt(root, path) : null;
    } catch (error) {
      if (!hasCode(error, 'EACCES')) throw error;
      throw new WorkspaceError(`${join(root, parent)} cannot be read. Make it readable, then try again.`);
    }
  }

  return inspect;
}

/** Reads each folder once, which is far quicker than asking about every file. A no is only a "don't know". */
function plainFileFinder(root: string, inspect: (path: string) => Stats | null): (path: string) => boolean {
  const filesByFolder = new Map<string, Set<string>>();

  function filesIn(folder: string): Set<string> {
    try {
      if (folder !== '' && !inspect(folder)?.isDirectory()) return new Set();
      // With the dot, this also fails for a folder that can be listed but not entered.
      const entries = readdirSync(onDisk(root, childPath(folder, '.')), { withFileTypes: true });
      return new Set(entries.filter((entry) => entry.isFile()).map(({ name }) => name));
    } catch {
      return new Set();
    }
  }

  return (path) => {
    const folder = parentOf(path);
    const files = filesByFolder.get(folder) ?? filesIn(folder);
    filesByFolder.set(folder, files);
    return files.has(path.slice(path.lastIndexOf('/') + 1));
  };
}

/** The tracked names come first. */
async function listNames(
  git: Git,
): Promise<{ names: string[]; trackedCount: number; submodules: Set<string>; indexRecords: string[] }> {
  const records = await git.records(['ls-files', '-z', '-v', '--stage', '--others', '--exclude-standard']);
  const tracked: string[] = [];
  const others: string[] = [];
  const indexRecords: string[] = [];
  const submodules = new Set<string>();
  for (const record of records) {
    if (record.startsWith(UNTRACKED_TAG)) {
      // A nested repository ends in a slash.
      others.push(record.slice(UNTRACKED_TAG.length).replace(/\/$/, ''));
      continue;
    }
    indexRecords.push(record);
    const name = record.slice(record.indexOf('\t') + 1);
    // A file in conflict is in the index several times.
    if (name !== tracked.at(-1)) tracked.push(name);
    if (record.startsWith(SUBMODULE_MODE, UNTRACKED_TAG.length)) submodules.add(name);
  }
  const untracked = others.filter((name) => !submodules.has(name));
  return { names: [...tracked, ...untracked], trackedCount: tracked.length, submodules, indexRecords };
}
