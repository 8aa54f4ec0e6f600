import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { hasCode } from './error.ts';
import { removeFolder } from './folders.ts';
import { Git } from './git.ts';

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

export type Store = {
  /** Works on the checkout's files and objects, with none of its config, index or refs. */
  git: Git;
  gitFolder: string;
  scratch: string;
  objects: string;
  objectFormat: string;
};

/**
 * A private git folder in `scratch` that shares the repository's objects and nothing else.
 * That is what keeps the user's config from changing a result, and our commands from changing their state.
 */
export async function openStore(root: string, scratch: string): Promise<Store> {
  const user = new Git(root);
  const [answers, sharing] = await Promise.all([
    user.text(['rev-parse', '--show-object-format', '--git-path', 'objects']),
    user.setting('core.sharedRepository'),
  ]);
  const [objectFormat = '', ...objectPath] = answers.split('\n');
  const objects = resolve(root, objectPath.join('\n'));
  const gitFolder = resolve(scratch, 'store', '.git');
  if (!existsSync(gitFolder)) await createStore(resolve(scratch, 'store'), objectFormat);
  const variables = {
    ...NO_USER_CONFIG,
    GIT_DIR: gitFolder,
    GIT_WORK_TREE: root,
    GIT_OBJECT_DIRECTORY: objects,
  };
  const settings = sharing ? [...SETTINGS, `core.sharedRepository=${sharing}`] : SETTINGS;
  return {
    git: new Git(root, variables, settings),
    gitFolder,
    scratch: resolve(scratch),
    objects,
    objectFormat,
  };
}

/** Makes a store again whose scratch folder was removed. */
export async function reopenStore(store: Store): Promise<Store> {
  await createStore(dirname(store.gitFolder), store.objectFormat);
  return store;
}

/** Makes an empty repository that converts no file. */
export async function initRepository(folder: string, objectFormat: string): Promise<Git> {
  await mkdir(join(folder, '.git/info'), { recursive: true });
  const git = new Git(folder, NO_USER_CONFIG);
  await git.text(['init', '--template=', '--initial-branch=main', `--object-format=${objectFormat}`]);
  await writeFile(join(folder, '.git/info/attributes'), EXACT_BYTES);
  return git;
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

/** Git rereads files that are as new as the index. A copy of one with a later date would hide a quick edit. */
export function backdateIndex(file: string, writtenAtMs: number): Promise<void> {
  const seconds = Math.floor(writtenAtMs / 1000);
  return utimes(file, seconds, seconds);
}

/** Made aside and moved into place, so that nobody meets half of one. */
async function createStore(folder: string, objectFormat: string): Promise<void> {
  const draft = `${folder}-${randomUUID()}`;
  await writeEmptyRepository(join(draft, '.git'), objectFormat);
  try {
    await rename(draft, folder);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
    await removeFolder(draft);
  }
}

/** The least that git takes for a repository. One is made for every look at a copy, so `git init` is too slow. */
async function writeEmptyRepository(gitFolder: string, objectFormat: string): Promise<void> {
  const format =
    objectFormat === 'sha1'
      ? ''
      : `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${objectFormat}\n`;
  await mkdir(join(gitFolder, 'refs'), { recursive: true });
  await mkdir(join(gitFolder, 'info'));
  await writeFile(join(gitFolder, 'HEAD'), 'ref: refs/heads/main\n');
  await writeFile(join(gitFolder, 'config'), format);
  await writeFile(join(gitFolder, 'info/attributes'), EXACT_BYTES);
}
