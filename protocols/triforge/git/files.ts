import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { copyFile, cp, mkdir, readdir, readFile, readlink, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { repo } from 'enbanc';

/** What `git push -u`, `git remote add`, editors and the like write. None of it can make git run a program. */
const EVERYDAY_SETTING =
  /^(branch\.|user\.|gui\.|lfs\.repositoryformatversion$|remote\..+\.(fetch|gh-resolved)$)/;

/** Copies a repository's config and hooks to a private folder. The config may hold credentials. */
export async function copyGitFiles(root: string, copy: string): Promise<void> {
  const gitFolder = await repo.commonGitFolder(new repo.Git(root));
  await rm(copy, { recursive: true, force: true });
  await mkdir(copy, { recursive: true, mode: 0o700 });
  for (const name of ['config', ...(await listHooks(gitFolder))]) await copyOne(gitFolder, copy, name);
}

/** The files that are no longer as in the copy, from the git folder, each with the settings that differ. */
export async function changedGitFiles(
  root: string,
  copy: string,
): Promise<{ name: string; keys: string[] }[]> {
  const git = new repo.Git(root);
  const gitFolder = await repo.commonGitFolder(git);
  const keys = await changedSettings(git, copy, gitFolder);
  const changed = keys.length > 0 ? [{ name: 'config', keys }] : [];

  for (const name of new Set([...(await listHooks(copy)), ...(await listHooks(gitFolder))])) {
    if ((await contentId(copy, name)) !== (await contentId(gitFolder, name)))
      changed.push({ name, keys: [] });
  }
  return changed;
}

/** Puts the files back as in the copy. Returns the folder, beside it, that keeps what they replace. */
export async function restoreGitFiles(root: string, copy: string, names: string[]): Promise<string> {
  const gitFolder = await repo.commonGitFolder(new repo.Git(root));
  const replaced = `${copy}-replaced-${randomBytes(4).toString('hex')}`;
  await copyGitFiles(root, replaced);
  for (const name of names) {
    if (name !== 'config') await rm(join(gitFolder, name), { force: true });
    if (name === 'config' || (await listHooks(copy)).includes(name)) await copyOne(copy, gitFolder, name);
  }
  return replaced;
}

export function untrackedPaths(root: string): Promise<string[]> {
  return new repo.Git(root).records(['ls-files', '-z', '--others', '--exclude-standard']);
}

export async function trackedAmong(root: string, paths: string[]): Promise<string[]> {
  const tracked = new Set(paths.length > 0 ? await new repo.Git(root).records(['ls-files', '-z']) : []);
  return paths.filter((path) => tracked.has(path));
}

/** A hash of the mode and content at a path. It is empty for anything but a file or a link. */
export async function contentId(root: string, path: string): Promise<string> {
  const stats = repo.statsAt(root, path);
  const hash = createHash('sha256').update(String(stats?.mode));
  try {
    if (stats?.isSymbolicLink()) hash.update(await readlink(repo.onDisk(root, path)));
    else if (stats?.isFile()) await pipeline(createReadStream(repo.onDisk(root, path)), hash, { end: false });
    else return '';
  } catch {
    // The file has just been removed.
    return '';
  }
  return hash.digest('hex').slice(0, 16);
}

async function changedSettings(git: repo.Git, copy: string, gitFolder: string): Promise<string[]> {
  const bytesIn = (folder: string): Promise<Buffer> => readFile(join(folder, 'config'));
  if ((await bytesIn(copy)).equals(await bytesIn(gitFolder))) return [];
  const [before, now] = await Promise.all([readSettings(git, copy), readSettings(git, gitFolder)]);
  const differing = [...before, ...now].filter((entry) => !before.includes(entry) || !now.includes(entry));
  return [...new Set(differing.map(keyOf))];
}

async function readSettings(git: repo.Git, folder: string): Promise<string[]> {
  const entries = await git.records(['config', '--null', '--list', '--file', join(folder, 'config')]);
  return entries.filter((entry) => !EVERYDAY_SETTING.test(keyOf(entry)));
}

/** The name of a setting. A subsection that is an address is masked, since it may hold a token. */
function keyOf(entry: string): string {
  return (entry.split('\n', 1)[0] ?? '').replace(/\..*[/@].*\./, '.*.');
}

async function listHooks(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, 'hooks'))) return [];
  const entries = await readdir(join(folder, 'hooks'), { withFileTypes: true });
  const hooks = entries.filter((entry) => !entry.isDirectory() && !entry.name.endsWith('.sample'));
  return hooks.map(({ name }) => `hooks/${name}`);
}

async function copyOne(from: string, to: string, name: string): Promise<void> {
  await mkdir(dirname(join(to, name)), { recursive: true });
  if (name === 'config') await copyFile(join(from, name), join(to, name));
  else await cp(join(from, name), join(to, name), { verbatimSymlinks: true });
}
