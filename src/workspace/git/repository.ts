import { realpath } from 'node:fs/promises';
import { basename, dirname, relative, resolve } from 'node:path';
import { WorkspaceError } from '../error.ts';
import { statsAt } from '../folders.ts';
import { Git } from './git.ts';
import { splitRecords } from './path-bytes.ts';

export type Repository = {
  root: string;
  /** From the root to the folder asked about; empty for the root itself. */
  subfolder: string;
  /** The same for all linked worktrees of a repository. */
  mainCheckout: string;
  /** Without credentials. */
  remoteUrl: string | null;
};

const NO_WORK_TREE = /not a git repository \(or any|must be run in a work tree/;

/** The repository whose work tree holds the folder, or null. Writes nothing. */
export async function findRepository(dir: string): Promise<Repository | null> {
  const [{ ok, output, complaint }, remoteUrl] = await Promise.all([
    new Git(dir).attempt(['rev-parse', '--show-toplevel']),
    findRemoteUrl(new Git(dir)),
  ]);
  if (!ok && NO_WORK_TREE.test(complaint)) return null;
  if (!ok) {
    throw new WorkspaceError(
      `git refuses to work in ${dir}:\n${complaint}\nMend what git names, then try again.`,
    );
  }
  const git = new Git(await realpath(output.toString().replace(/\n$/, '')));
  const mainCheckout = await findMainCheckout(git);
  return { root: git.folder, subfolder: relative(git.folder, await realpath(dir)), mainCheckout, remoteUrl };
}

/** The git folder that a checkout shares with its linked worktrees. */
export async function commonGitFolder(git: Git): Promise<string> {
  return realpath(await git.path('.'));
}

async function findMainCheckout(git: Git): Promise<string> {
  // In a linked worktree or a submodule, that is a file.
  if (statsAt(git.folder, '.git')?.isDirectory()) return git.folder;
  const common = await commonGitFolder(git);
  const own = await realpath(await git.text(['rev-parse', '--absolute-git-dir']));
  if (own === common) return git.folder;
  if (basename(common) === '.git') return dirname(common);
  // A submodule's git folder names its checkout. A bare repository has none, and stands for itself.
  return resolve(common, (await git.setting('core.worktree')) ?? '.');
}

/** Origin's, or else the first remote's. */
async function findRemoteUrl(git: Git): Promise<string | null> {
  const { output } = await git.attempt(['config', '--null', '--get-regexp', '^remote\\..*\\.url$']);
  const remotes = splitRecords(output).map((record) => record.split('\n'));
  const [, url] = remotes.findLast(([key]) => key === 'remote.origin.url') ?? remotes[0] ?? [];
  return url === undefined ? null : withoutCredentials(url);
}

export function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1');
}
