import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hasCode } from '../error.ts';
import { removeFolder } from '../folders.ts';
import { Git } from '../git/git.ts';

/** Outranks every `.gitattributes`: files keep their bytes, and no text is passed off as binary. */
const EXACT_BYTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';

const NO_USER_CONFIG = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_AUTHOR_NAME: 'Enbanc',
  GIT_AUTHOR_EMAIL: 'enbanc@localhost',
  GIT_COMMITTER_NAME: 'Enbanc',
  GIT_COMMITTER_EMAIL: 'enbanc@localhost',
};

const SETTINGS = [
  'core.fileMode=true',
  'core.symlinks=true',
  'core.ignoreCase=false',
  'core.protectNTFS=false',
  'core.precomposeUnicode=true',
];

/**
 * A run's own git folder, which holds its snapshots. It shares no object, ref or setting with the user's repository,
 * so no push can send a snapshot, and no `git gc` can take one away.
 */
export type Store = {
  /** Has no work tree. */
  git: Git;
  gitFolder: string;
  /** For indexes and other files that last a moment. */
  scratch: string;
};

export type StorePlaces = Pick<Store, 'gitFolder' | 'scratch'>;

/** Opens a store. A new one has the object format of the repository at `root`, and what `fill` puts in. */
export async function openStore(
  root: string,
  places: StorePlaces,
  fill: (store: Store) => Promise<void> = async () => {},
): Promise<Store> {
  await mkdir(places.scratch, { recursive: true });
  if (existsSync(places.gitFolder)) return storeAt(places);

  // Made aside and moved into place, so that nobody meets half of one.
  const draft = join(places.scratch, `store-${randomUUID()}`);
  try {
    await writeEmptyRepository(draft, await new Git(root).text(['rev-parse', '--show-object-format']));
    await writeFile(join(draft, 'info/attributes'), EXACT_BYTES);
    await fill(storeAt({ ...places, gitFolder: draft }));
    await rename(draft, places.gitFolder);
  } catch (error) {
    await removeFolder(draft);
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
  }
  return storeAt(places);
}

export function storeAt(places: StorePlaces): Store {
  const [gitFolder, scratch] = [resolve(places.gitFolder), resolve(places.scratch)];
  return { git: new Git(gitFolder, { ...NO_USER_CONFIG, GIT_DIR: gitFolder }, SETTINGS), gitFolder, scratch };
}

/** The store's git, at work on the files of a folder. */
export function inFolder(git: Git, folder: string): Git {
  return git.with({ GIT_WORK_TREE: folder }, folder);
}

export function objectFormatOf({ gitFolder }: Store): string {
  return /objectFormat = (\w+)/.exec(readFileSync(join(gitFolder, 'config'), 'utf8'))?.[1] ?? 'sha1';
}

/** Copies objects from another repository. With `--revs` among the flags, all that they lead to comes along. */
export async function copyObjects(
  from: Git,
  to: Store,
  objects: string[],
  ...flags: string[]
): Promise<void> {
  if (objects.length === 0) return;
  const pack = join(to.gitFolder, 'objects/pack/pack');
  const quickly = ['--quiet', '--window=0', '--compression=1', '--delta-base-offset'];
  // Git drafts a pack among its own objects, and would have to move it across file systems.
  const objectsFolder = await from.path('objects');
  await from
    .with({
      GIT_OBJECT_DIRECTORY: join(to.gitFolder, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objectsFolder),
    })
    .text(['pack-objects', ...quickly, ...flags, pack], { input: `${objects.join('\n')}\n` });
}

/** Gives a job an index of its own, so that no lock, live or left by a kill, is ever in its way. */
export async function withIndex<Result>(
  store: Store,
  job: (git: Git, file: string) => Promise<Result>,
): Promise<Result> {
  const file = join(store.scratch, `index-${randomUUID()}`);
  try {
    return await job(store.git.with({ GIT_INDEX_FILE: file }), file);
  } finally {
    await rm(file, { force: true });
  }
}

export async function withScratchFolder<Result>(
  { scratch }: Pick<Store, 'scratch'>,
  job: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = join(scratch, `files-${randomUUID()}`);
  await mkdir(folder, { recursive: true });
  try {
    return await job(folder);
  } finally {
    await removeFolder(folder);
  }
}

/** Git rereads files that are as new as the index. A copy of one with a later date would hide a quick edit. */
export function backdateIndex(file: string, writtenAtMs: number): Promise<void> {
  const seconds = Math.floor(writtenAtMs / 1000);
  return utimes(file, seconds, seconds);
}

/** The least that git takes for a repository. One is made for every review, so `git init` is too slow. */
export async function writeEmptyRepository(gitFolder: string, objectFormat: string): Promise<void> {
  const format = objectFormat === 'sha1' ? '' : `[extensions]\nobjectFormat = ${objectFormat}\n`;
  for (const folder of ['refs', 'info', 'objects/info', 'objects/pack']) {
    await mkdir(join(gitFolder, folder), { recursive: true });
  }
  await writeFile(join(gitFolder, 'HEAD'), 'ref: refs/heads/main\n');
  await writeFile(
    join(gitFolder, 'config'),
    `[core]\nrepositoryFormatVersion = ${format ? 1 : 0}\n${format}`,
  );
}
