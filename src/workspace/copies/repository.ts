import { existsSync } from 'node:fs';
import { appendFile, copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { shellWord } from '../../base/shell-word.ts';
import type { GitPosition } from '../../engine/vocabulary.ts';
import { removeFolder } from '../folders.ts';
import { Git } from '../git/git.ts';
import { type IndexEntry, updateIndex } from '../git/index-entries.ts';
import { withoutCredentials } from '../git/repository.ts';
import { writeEmptyRepository } from '../snapshots/store.ts';

/** All that it takes to make a repository that answers as one of the user's does. */
export type RepositoryModel = Pick<GitPosition, 'head' | 'branch'> & {
  objectFormat: string;
  /** By path in the git folder. */
  files: Record<string, string>;
  /** Files of the user's git folder to copy, by path in the new one. */
  copied: Record<string, string>;
  config: string;
  /** The paths that a sparse checkout leaves out, and those that snapshots do not read. */
  skipped: string[];
  /** Where the user keeps the ignore rules that no snapshot carries. */
  ignoreFiles: string[];
};

/** The settings that decide what git makes of the files and the refs. Credentials and hooks are not among them. */
const CARRIED_SETTING =
  /^(core\.(autocrlf|eol|filemode|ignorecase|symlinks|sparsecheckout(cone)?|excludesfile|attributesfile|abbrev)|(filter|diff|merge|submodule|branch)\..*|user\.(name|email)|remote\..*\.(url|fetch|promisor|partialclonefilter))$/;
const COPIED_FILES = ['shallow', 'info/attributes', 'info/exclude', 'info/sparse-checkout'];

/** All but where HEAD stands, which for the top repository is the run's to say. */
export async function readModel(
  user: Git,
  entries: IndexEntry[],
  isHidden: (path: string) => boolean,
): Promise<Omit<RepositoryModel, 'head' | 'branch'>> {
  const refFormat = '--format=%(objectname) %(refname) %(symref)';
  const [[objects = '', headFile = '', ...sources], refs, settings] = await Promise.all([
    user.paths('objects', 'HEAD', ...COPIED_FILES),
    user.text(['for-each-ref', refFormat, 'refs/heads', 'refs/tags', 'refs/remotes']),
    user.records(['config', '--null', '--list', '--show-scope']),
  ]);
  const copied = COPIED_FILES.map((name, index) => [name, sources[index] ?? '']);
  const hasExcludesFile = settings.some((record) => record.startsWith('core.excludesfile\n'));
  const excludesFile = hasExcludesFile ? await user.setting('core.excludesFile', '--path') : null;
  return {
    objectFormat:
      settings.findLast((record) => record.startsWith('extensions.objectformat\n'))?.split('\n')[1] ?? 'sha1',
    // Git reads an alternate's objects, and never writes or prunes them.
    files: { 'objects/info/alternates': `${objects}\n`, ...refFiles(refs) },
    copied: Object.fromEntries(copied.filter(([, source = '']) => existsSync(source))),
    config: configText(settings, dirname(headFile)),
    skipped: entries.filter(({ path, isLeftOut }) => isLeftOut || isHidden(path)).map(({ path }) => path),
    ignoreFiles: [excludesFile, sources[COPIED_FILES.indexOf('info/exclude')]].flatMap((file) =>
      file ? resolve(user.folder, file) : [],
    ),
  };
}

/** Gives a folder a repository of its own, with the model's history and no index yet. Nothing can be pushed from it. */
export async function writeRepository(folder: string, model: RepositoryModel): Promise<Git> {
  const gitFolder = join(folder, '.git');
  await removeFolder(gitFolder);
  await writeEmptyRepository(gitFolder, model.objectFormat);
  await mkdir(join(gitFolder, 'hooks'));
  await appendFile(join(gitFolder, 'config'), model.config);
  const { head, branch } = model;
  const files = {
    ...model.files,
    HEAD: branch === null ? `${head}\n` : `ref: refs/heads/${branch}\n`,
    ...(branch !== null && head !== null && { [`refs/heads/${branch}`]: `${head}\n` }),
  };
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(gitFolder, name)), { recursive: true });
    await writeFile(join(gitFolder, name), text);
  }
  for (const [name, source] of Object.entries(model.copied)) await copyFile(source, join(gitFolder, name));
  return new Git(folder, { GIT_DIR: gitFolder }, ['core.splitIndex=false', 'core.safecrlf=false']);
}

/**
 * Sets the index to a commit, and has it learn the files' times, without which git takes every file for changed.
 * What an index that is there already knows of them is kept.
 */
export async function fillIndex(
  git: Git,
  { head, skipped }: Pick<RepositoryModel, 'head' | 'skipped'>,
): Promise<void> {
  await git.text(['read-tree', ...(head ? ['--reset', head] : ['--empty'])]);
  const inIndex = new Set(skipped.length > 0 ? await git.records(['ls-files', '-z']) : []);
  await updateIndex(
    git,
    skipped.filter((path) => inIndex.has(path)),
    '--skip-worktree',
  );
  await git.attempt(['update-index', '-q', '--ignore-submodules', '--refresh']);
}

function refFiles(listing: string): Record<string, string> {
  const refs = listing.split('\n').flatMap((line) => (line ? [line.split(' ')] : []));
  const direct = refs.filter(([, , target]) => !target).map(([object, name]) => `${object} ${name}\n`);
  const symbolic = refs
    .filter(([, , target]) => target)
    .map(([, name, target]) => [name, `ref: ${target}\n`]);
  return { 'packed-refs': direct.join(''), ...Object.fromEntries(symbolic) };
}

/** `records` alternate between a scope and a key with its value. The user's global config applies by itself. */
function configText(records: string[], usersGitFolder: string): string {
  const settings: [string, string][] = [
    ['core.hooksPath', '.git/hooks'],
    ['core.logAllRefUpdates', 'true'],
    ['diff.submodule', 'diff'],
  ];
  for (let place = 0; place < records.length; place += 2) {
    const [, key = '', value = 'true'] = /^([^\n]*)(?:\n(.*))?$/s.exec(records[place + 1] ?? '') ?? [];
    if (!['local', 'worktree'].includes(records[place] ?? '') || !CARRIED_SETTING.test(key)) continue;
    // git-crypt finds its key in the git folder, and a copy must not hold that key.
    const keyFolder = /^\w+\.git-crypt.*\.(clean|smudge|textconv)$/.test(key)
      ? `GIT_DIR=${shellWord(usersGitFolder)} `
      : '';
    settings.push([key, key.endsWith('.url') ? withoutCredentials(value) : keyFolder + value]);
    if (/^remote\..*\.url$/.test(key)) settings.push([key.replace(/url$/, 'pushurl'), '/dev/null']);
  }
  const quoted = (text: string): string => `"${text.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return settings
    .map(([key, value]) => {
      const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/s.exec(key) ?? [];
      return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n${name} = ${quoted(value)}\n`;
    })
    .join('');
}
