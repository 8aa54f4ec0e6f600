import { Git } from '../git.ts';
import type { Store } from '../store.ts';
import { treeOf } from './commits.ts';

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
  readonly #store: Store;
  /** The latest first, after the one that is checked out. */
  readonly #tips: string[];
  /** What the user has committed since the run began, deletions included. */
  readonly #arrived = new Set<string>();
  /** That, what it replaced, and the files of the latest branches. */
  readonly #known = new Set<string>();

  private constructor(store: Store, tips: string[]) {
    this.#git = userGit(store);
    this.#store = store;
    this.#tips = tips;
  }

  static async read(store: Store, since: Date): Promise<UserHistory> {
    const history = new UserHistory(store, await listTips(userGit(store)));
    await history.#learn(since);
    return history;
  }

  /** Whether a branch contains the commit, or has received its changes by a squash, a rebase or a cherry-pick. */
  async hasMerged(commit: string): Promise<boolean> {
    const input = lines([commit, ...this.#tips.map((tip) => `^${tip}`)]);
    const listing = await this.#git.text(['rev-list', '--boundary', '--stdin'], { input });
    if (listing === '') return true;
    const fork = /^-(\w+)$/m.exec(listing)?.[1] ?? (await this.#emptyTree());
    const changes = await this.#changes([fork, commit]);
    // Commits that undo each other hold work, and yet look like part of any branch.
    if (changes.length === 0) return false;
    return changes.every(({ after }) => this.#arrived.has(after.key)) || this.#mergesToNothing(commit);
  }

  /** The files of a commit that no branch has had, and those of `base` that it deletes and no branch has deleted. */
  async lacks(commit: string, base: string): Promise<string[]> {
    const files = await this.#changes([await this.#emptyTree(), commit]);
    const deletions = await this.#changes(['--diff-filter=D', base, commit]);
    return [...files, ...deletions]
      .filter(({ after }) => !this.#known.has(after.key))
      .map(({ after }) => after.path);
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
    const emptyTree = await this.#emptyTree();
    for (const tip of this.#tips.slice(0, SEARCHED_BRANCHES)) {
      for (const { after } of await this.#changes([emptyTree, tip])) this.#known.add(after.key);
    }
  }

  /**
   * Finds a squash onto files that the user had changed too. It runs in the store, where no merge driver of the
   * user's can make a change vanish. A git before 2.38 cannot do it, and then the work is kept.
   */
  async #mergesToNothing(commit: string): Promise<boolean> {
    const { git } = this.#store;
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
        after: { path, key: `${newMode} ${newObject} ${path}` },
      });
    }
    return changes;
  }

  #emptyTree(): Promise<string> {
    return this.#git.text(['hash-object', '-t', 'tree', '--stdin']);
  }
}

function userGit({ git }: Store): Git {
  return new Git(git.folder);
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
