import { Git } from '../git/git.ts';
import { emptyTree, treeOf } from '../git/history.ts';
import type { Store } from '../snapshots/store.ts';

/** A file's path and what it holds, in a form that can be looked up. */
type Version = { path: string; key: string };
type Change = { before: Version; after: Version };

const RUN_BRANCHES = 'refs/heads/enbanc/';
const RAW_DIFF = ['diff-tree', '-r', '-z', '--raw', '--no-renames'];
/** How many of the latest branches are searched for content. A search that falls short only keeps more. */
const SEARCHED_BRANCHES = 10;

/** What the user's own branches hold. A run's branch is not one of them, since it may be removed too. */
export class UserHistory {
  readonly #git: Git;
  /** Has the user's objects, and none of their settings. */
  readonly #neutral: Git;
  /** The latest first, after the one that is checked out. */
  readonly #tips: string[];
  /** What the user has committed since the run began, deletions included. */
  readonly #arrived = new Set<string>();
  /** That, what it replaced, and the files of the latest branches. */
  readonly #known = new Set<string>();

  private constructor(git: Git, neutral: Git, tips: string[]) {
    this.#git = git;
    this.#neutral = neutral;
    this.#tips = tips;
  }

  static async read(root: string, store: Store, since: Date): Promise<UserHistory> {
    const git = new Git(root);
    const objects = await git.text(['rev-parse', '--path-format=absolute', '--git-path', 'objects']);
    const neutral = store.git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) });
    const history = new UserHistory(git, neutral, await listTips(git));
    await history.#learn(since);
    return history;
  }

  /** Whether a branch contains the commit, or has received its changes by a squash, a rebase or a cherry-pick. */
  async hasMerged(commit: string): Promise<boolean> {
    const input = lines([commit, ...this.#tips.map((tip) => `^${tip}`)]);
    const listing = await this.#git.text(['rev-list', '--boundary', '--stdin'], { input });
    if (listing === '') return true;
    const fork = /^-(\w+)$/m.exec(listing)?.[1] ?? (await emptyTree(this.#git));
    const changes = await this.#changes([fork, commit]);
    // Commits that undo each other hold work, and yet look like part of any branch.
    if (changes.length === 0) return false;
    return changes.every(({ after }) => this.#arrived.has(after.key)) || this.#mergesToNothing(commit);
  }

  /** Whether a branch has had this version of a file, or has deleted it. */
  has(path: string, version: { mode: string; object: string } | null): boolean {
    return this.#known.has(version ? `${version.mode} ${version.object} ${path}` : `deleted ${path}`);
  }

  /** Whether the branches have had every file of a commit, but for those that `isRecord` picks. */
  async hasHad(commit: string, isRecord: (path: string) => boolean): Promise<boolean> {
    const files = await this.#changes([await emptyTree(this.#git), commit]);
    return files.every(({ after }) => isRecord(after.path) || this.#known.has(after.key));
  }

  async #learn(since: Date): Promise<void> {
    const maxAge = `--max-age=${Math.floor(since.getTime() / 1000)}`;
    const recent = await this.#git.bytes(['rev-list', maxAge, '--stdin'], { input: lines(this.#tips) });
    for (const { before, after } of await this.#changes(
      ['--stdin', '--no-commit-id', '-m', '--root'],
      recent,
    )) {
      this.#arrived.add(after.key);
      this.#known.add(before.key).add(after.key);
    }
    const nothing = await emptyTree(this.#git);
    for (const tip of this.#tips.slice(0, SEARCHED_BRANCHES)) {
      for (const { after } of await this.#changes([nothing, tip])) this.#known.add(after.key);
    }
  }

  /**
   * Finds a squash onto files that the user had changed too. It runs in the store, where no merge driver of the
   * user's can make a change vanish. A git before 2.38 cannot do it, and then the work is kept.
   */
  async #mergesToNothing(commit: string): Promise<boolean> {
    const git = this.#neutral;
    for (const tip of this.#tips.slice(0, SEARCHED_BRANCHES)) {
      const { ok, output } = await git.attempt(['merge-tree', '--write-tree', tip, commit]);
      if (ok && output.toString().trim() === (await treeOf(git, tip))) return true;
    }
    return false;
  }

  async #changes(args: string[], input?: Buffer): Promise<Change[]> {
    const records = await this.#git.records([...RAW_DIFF, '--ignore-submodules=none', ...args], { input });
    const changes: Change[] = [];
    for (let place = 0; place < records.length; place += 2) {
      const [header = '', path = ''] = records.slice(place, place + 2);
      const [oldMode, newMode, oldObject, newObject] = header.slice(1).split(' ');
      changes.push({
        before: { path, key: `${oldMode} ${oldObject} ${path}` },
        after: { path, key: Number(newMode) === 0 ? `deleted ${path}` : `${newMode} ${newObject} ${path}` },
      });
    }
    return changes;
  }
}

async function listTips(git: Git): Promise<string[]> {
  const order = ['--sort=-committerdate', '--sort=-HEAD'];
  const listing = await git.text([
    'for-each-ref',
    ...order,
    '--format=%(objectname) %(refname)',
    'refs/heads/',
  ]);
  const tips = listing.split('\n').flatMap((line) => {
    const [tip, ref] = line.split(' ');
    return tip && !ref?.startsWith(RUN_BRANCHES) ? [tip] : [];
  });
  return [...new Set(tips)];
}

function lines(texts: string[]): string {
  return texts.map((text) => `${text}\n`).join('');
}
