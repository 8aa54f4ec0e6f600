import { Git } from '../git.ts';
import { joinRecords } from '../path-bytes.ts';
import { withIndex } from '../store.ts';
import { inspector, listWorkingFiles } from '../working-files.ts';
import { addToIndex, readIndex } from './index-entries.ts';
import { withScratchStore } from './scratch.ts';

/**
 * The tree that committing all of a checkout's files would give, through the repository's filters. It has the
 * files of a snapshot, less those in submodules: `git add` would drop the files of any nested repository.
 */
export function treeToCommit(root: string): Promise<string> {
  return withScratchStore(root, async (store) => {
    const checkout = new Git(root, {}, ['core.splitIndex=false', 'core.safecrlf=false']);
    const inspect = inspector(root);
    const entries = await readIndex(checkout);
    const submodules = entries.filter(({ path, isSubmodule }) => isSubmodule && inspect(path)?.isDirectory());
    const { files } = await listWorkingFiles(
      store,
      submodules.map(({ path }) => path),
    );
    const present = new Set([...files, ...submodules.map(({ path }) => path)]);
    const remaining = entries.filter(({ path, isLeftOut }) => isLeftOut || present.has(path));
    return withIndex(store, async (_, index) => {
      const git = checkout.with({ GIT_INDEX_FILE: index });
      await addToIndex(git, remaining);
      await git.text(['update-index', '--add', '--replace', '-z', '--stdin'], { input: joinRecords(files) });
      return git.text(['write-tree']);
    });
  });
}

/** A commit in the user's name where git knows it. No hook runs, nothing is signed and no branch moves. */
export async function writeCommit(
  git: Git,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  const input = `${message.replaceAll('\0', '').trim()}\n`;
  return git.with(await identity(git)).text(args, { input });
}

/** Null when the name leads to no commit. */
export async function findCommit(git: Git, name: string): Promise<string | null> {
  const { ok, output } = await git.attempt(['rev-parse', '--quiet', '--verify', `${name}^{commit}`]);
  return ok ? output.toString().trim() : null;
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(['rev-parse', `${commit}^{tree}`]);
}

async function identity(git: Git): Promise<Record<string, string>> {
  const variables: Record<string, string> = {};
  for (const person of ['author', 'committer']) {
    for (const [field, fallback] of Object.entries({ name: 'Enbanc', email: 'enbanc@localhost' })) {
      const variable = `GIT_${person}_${field}`.toUpperCase();
      variables[variable] =
        process.env[variable] ||
        (await git.setting(`${person}.${field}`)) ||
        (await git.setting(`user.${field}`)) ||
        fallback;
    }
  }
  return variables;
}
