import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFolder } from '../workspace/folders.ts';
import { Git } from '../workspace/git/git.ts';
import { writeEmptyRepository } from '../workspace/snapshots/store.ts';
import type { PastCommit } from './history.ts';

/** Enough for a judge's `git log`. All of a long history would take longer than the review. */
const EARLIER_COMMITS = 50;

const SETTINGS = [
  // Only this version lets a fetch ask for a commit that no ref names.
  'protocol.version=2',
  'protocol.file.allow=always',
  'fetch.fsckObjects=false',
  'fetch.unpackLimit=1',
  'core.logAllRefUpdates=false',
  'core.sparseCheckout=false',
];

/**
 * Makes a repository as the user's was just before a commit, which is there too. Its objects are fetched, so it has
 * nothing that came later, and nothing that leads to the user's: no alternate, remote, tag, branch or reflog.
 */
export async function makePastRepository(
  source: string,
  { id, parent }: PastCommit,
  folder: string,
): Promise<void> {
  await removeFolder(folder);
  const gitFolder = join(folder, '.git');
  await writeEmptyRepository(gitFolder, await new Git(source).text(['rev-parse', '--show-object-format']));
  // A filter such as Git LFS would need the user's remote or keys.
  await writeFile(join(gitFolder, 'info/attributes'), '* -filter\n');
  const git = new Git(folder, {}, SETTINGS);
  const onlyObjects = ['--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules'];
  await git.text(['fetch', '--quiet', ...onlyObjects, `--depth=${EARLIER_COMMITS + 1}`, '--', source, id]);
  if (parent) await git.text(['checkout', '--quiet', '--no-recurse-submodules', '--detach', parent]);
}
