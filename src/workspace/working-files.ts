import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasCode, WorkspaceError } from './error.ts';
import { isFileOrLink, statsAt } from './folders.ts';
import { Git } from './git.ts';
import { onDisk } from './path-bytes.ts';
import { anyOf, childPath, parentOf } from './paths.ts';
import { commonGitFolder } from './repository.ts';
import type { Store } from './store.ts';

export type WorkingFiles = {
  /** Every file and link on disk that is tracked or not ignored, from the root. */
  files: string[];
  /** The checkout itself, then the repositories nested in it. */
  repositories: { folder: string; git: Git }[];
};

const SUBMODULE_MODE = '160000';
const PATHS_PER_TURN = 2000;

/**
 * The index is asked for names only, so none of its flags can hide an edit.
 * Submodules and nested repositories count as plain folders, each under its own ignore rules.
 */
export async function listWorkingFiles(store: Store, exclude: string[]): Promise<WorkingFiles> {
  const root = store.git.folder;
  const found: WorkingFiles = { files: [], repositories: [] };
  const inspect = inspector(root);
  const isPlainFile = plainFileFinder(root, inspect);
  const isExcluded = anyOf(exclude);

  async function visit(folder: string, git: Git): Promise<void> {
    found.repositories.push({ folder, git });
    const { names, submodules } = await listNames(git);
    for (const [count, name] of names.entries()) {
      if (count % PATHS_PER_TURN === 0) await setImmediate();
      const path = childPath(folder, name);
      if (isExcluded(path)) continue;
      if (isPlainFile(path)) {
        found.files.push(path);
        continue;
      }
      const stats = inspect(path);
      if (isFileOrLink(stats)) found.files.push(path);
      if (!stats?.isDirectory()) continue;
      if (!submodules.has(name) && inspect(`${path}/.git`) === null) continue;
      const nested = await openNested(store, join(root, path));
      if (nested !== null) await visit(path, nested);
    }
  }

  await visit('', new Git(root));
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

async function listNames(git: Git): Promise<{ names: string[]; submodules: Set<string> }> {
  const [staged, untracked] = await Promise.all([
    git.records(['ls-files', '-z', '--stage']),
    git.records(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const nameOf = (record: string): string => record.slice(record.indexOf('\t') + 1);
  // A file in conflict is in the index several times, and a nested repository ends in a slash.
  const names = new Set([...staged.map(nameOf), ...untracked.map((name) => name.replace(/\/$/, ''))]);
  const submodules = staged.filter((record) => record.startsWith(SUBMODULE_MODE)).map(nameOf);
  return { names: [...names], submodules: new Set(submodules) };
}

/** Null for another worktree of the same repository: that is someone else's work, and not ours to rewind. */
async function openNested(store: Store, folder: string): Promise<Git | null> {
  const git = new Git(folder, { GIT_DIR: join(folder, '.git'), GIT_WORK_TREE: folder });
  const common = await commonGitFolder(git).catch(() => null);
  // A submodule that is not checked out can still hold files, and git would never mention them.
  if (common === null) return store.git.with({ GIT_WORK_TREE: folder }, folder);
  return common === (await commonGitFolder(new Git(store.git.folder))) ? null : git;
}
