import { baseOf } from '../engine/gate/baseline.ts';
import { type Change, usersCheckoutOf } from '../engine/plan.ts';
import type { WorkspacePort } from '../engine/ports.ts';
import { takenAlong } from '../engine/state/queries.ts';
import type { RunState } from '../engine/state/state.ts';
import type { Base, GitPosition, Snapshot } from '../engine/vocabulary.ts';
import type { OperatorEdit } from '../workspace/commits/work.ts';
import type { Footing } from '../workspace/copies/review-copy.ts';
import { Git } from '../workspace/git/git.ts';
import { emptyTree, findCommit, treeOf } from '../workspace/git/history.ts';
import { readPosition } from '../workspace/git/position.ts';
import { findUpstream } from '../workspace/git/upstream.ts';
import { changedPaths } from '../workspace/snapshots/changes.ts';
import type { Checkout } from '../workspace/snapshots/checkout.ts';
import { type Anchor, treeOfCommit, withIndexTree } from '../workspace/snapshots/commit-files.ts';
import { mergeTrees } from '../workspace/snapshots/merge.ts';
import { importSnapshot, keepSnapshot, listSnapshots } from '../workspace/snapshots/snapshots.ts';
import { readStart } from '../workspace/snapshots/start.ts';
import { storeAt } from '../workspace/snapshots/store.ts';
import { listRuns } from './catalog.ts';
import type { RunRecords } from './records.ts';

/** The snapshot of HEAD as it was at the start. It outlasts that commit, which a rebase may take away. */
const COMMITTED = 'committed';

/** Where a run began, and how its snapshots relate to the user's commits. */
export class RunBase {
  readonly #checkout: Checkout;
  readonly #state: RunState;
  readonly #trees = new Map<string | null, Promise<string>>();
  #committedTree: Promise<string> | undefined;

  constructor(checkout: Checkout, state: RunState) {
    this.#checkout = checkout;
    this.#state = state;
  }

  async take(inherited: Base | null): Promise<Base | null> {
    const checkout = this.#checkout;
    if (inherited) return (await this.#inherit(inherited)) ? inherited : null;
    return { ...(await checkout.begin('base')), position: await readPosition(checkout.root) };
  }

  /** The base's files without the work that was uncommitted then. */
  committedTree(): Promise<string> {
    this.#committedTree ??= this.#findCommittedTree();
    return this.#committedTree;
  }

  /** The tree that a snapshot would have if this commit were checked out. */
  treeOfCommit(commit: string | null): Promise<string> {
    const tree = this.#trees.get(commit) ?? this.#convert(commit);
    this.#trees.set(commit, tree);
    tree.catch(() => this.#trees.delete(commit));
    return tree;
  }

  /** The same for what the user has staged. */
  async treeOfIndex(): Promise<string> {
    const anchor = await this.#anchor();
    return withIndexTree(await this.#checkout.store(), this.#checkout.root, (git, tree) =>
      this.#treeFrom(anchor, tree, git),
    );
  }

  async takeChange(): ReturnType<WorkspacePort['takeChange']> {
    const { change, earlier } = this.#state.plan;
    const { base, head } = change as Change;
    const store = await this.#checkout.store();
    const headTree =
      head.of === 'commit'
        ? await this.treeOfCommit(head.commit)
        : head.of === 'index' && (await this.treeOfIndex());
    const [baseTree, isKept] = await Promise.all([
      this.treeOfCommit(base.commit),
      earlier?.findings.length && this.#importFromAnotherRun(earlier.head.commit, 'earlier'),
    ]);
    return {
      base: await keepSnapshot(store, baseTree, 'change-base'),
      head: headTree ? await keepSnapshot(store, headTree, 'change') : null,
      earlierTree: earlier && isKept ? earlier.head.tree : null,
    };
  }

  /** The snapshot with this id, or else one of the user's commit. */
  async snapshotOf(name: string): Promise<Snapshot> {
    const store = await this.#checkout.store();
    if (hasSnapshot(store.gitFolder, name)) {
      return { commit: name, tree: await treeOf(store.git, name) };
    }
    const verify = ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`];
    const commit = await new Git(this.#checkout.root).text(verify);
    return keepSnapshot(store, await this.treeOfCommit(commit), 'commit');
  }

  async withUpstream(now: GitPosition): Promise<Snapshot | null> {
    const base = baseOf(this.#state);
    const { root } = this.#checkout;
    if (now.head === base.position.head || !(await this.#hasStartCommit())) return null;
    const store = await this.#checkout.store();
    let { tree } = base;
    const { reflog } = await this.#checkout.start();
    for (const { commit, fork } of await findUpstream(root, base.position, now, reflog)) {
      const sides = {
        base: await this.treeOfCommit(fork),
        ours: tree,
        theirs: await this.treeOfCommit(commit),
      };
      // A file in conflict stays as in the base, so the way in which the author settled it is judged.
      tree = (await mergeTrees(store, sides)).tree;
    }
    return tree === base.tree ? null : keepSnapshot(store, tree, 'upstream');
  }

  /** A copy's history is the user's as it was at the start, or as it is now if that commit is gone. */
  async footing(base: Pick<Snapshot, 'tree'>, hasHeadMoved: boolean): Promise<Footing> {
    const isThere = !hasHeadMoved || (await this.#hasStartCommit());
    const position = isThere ? baseOf(this.#state).position : await readPosition(this.#checkout.root);
    return {
      base,
      position,
      committedTree: await (isThere ? this.committedTree() : this.treeOfCommit(position.head)),
    };
  }

  /** All that the operator has written and not committed, the oldest first, each with the snapshot that has it. */
  async operatorEdits(): Promise<(OperatorEdit & { snapshot: Snapshot; apart: string[] })[]> {
    const base = baseOf(this.#state);
    const before = await this.committedTree();
    const { git } = await this.#checkout.store();
    const paths = before === base.tree ? [] : await changedPaths(git, before, base.tree);
    // A submodule that was at another commit is no file, and so in no snapshot.
    const apart = [...paths, ...((await this.#checkout.start()).uncommitted ?? [])];
    const taken = new Set(takenAlong(this.#state));
    return [{ before, after: base, paths, apart }, ...this.#state.operatorEdits].map((edit) => ({
      before: edit.before,
      after: edit.after.tree,
      snapshot: edit.after,
      paths: edit.paths,
      // In a review the operator's work is what was judged.
      apart: this.#state.plan.change ? [] : edit.apart.filter((path) => !taken.has(path)),
    }));
  }

  /** Takes an earlier run's base into this run's store, with that run's record of the user's own files. */
  async #inherit({ commit }: Base): Promise<boolean> {
    const earlier = await this.#importFromAnotherRun(commit, 'base');
    if (!hasSnapshot((await this.#checkout.store()).gitFolder, commit)) return false;
    await this.#checkout.markStart(
      (earlier && readStart(earlier.snapshots)) ?? { ignored: [], pinned: [], uncommitted: null },
    );
    return true;
  }

  /** Returns the run that had the snapshot. */
  async #importFromAnotherRun(commit: string, label: string): Promise<RunRecords | undefined> {
    const store = await this.#checkout.store();
    const other = listRuns(usersCheckoutOf(this.#state.plan)).find(
      ({ snapshots }) => snapshots !== store.gitFolder && hasSnapshot(snapshots, commit),
    );
    if (other)
      await importSnapshot(
        store,
        storeAt({ gitFolder: other.snapshots, scratch: store.scratch }).git,
        commit,
        label,
      );
    return other;
  }

  async #findCommittedTree(): Promise<string> {
    const store = await this.#checkout.store();
    const kept = listSnapshots(store.gitFolder).find(({ label }) => label === COMMITTED);
    if (kept) return treeOf(store.git, kept.commit);
    const { tree, position } = baseOf(this.#state);
    const { uncommitted } = await this.#checkout.start();
    if (uncommitted?.length === 0 || !(await this.#hasStartCommit())) return tree;
    const anchor = uncommitted ? { tree, head: position.head, uncommitted } : await this.#noAnchor();
    return (await keepSnapshot(store, await this.#treeFrom(anchor, position.head), COMMITTED)).tree;
  }

  async #convert(commit: string | null): Promise<string> {
    const { head } = baseOf(this.#state).position;
    if (commit === head) return this.committedTree();
    return this.#treeFrom(await this.#anchor(), commit);
  }

  async #anchor(): Promise<Anchor> {
    const { head } = baseOf(this.#state).position;
    return (await this.#hasStartCommit())
      ? { tree: await this.committedTree(), head, uncommitted: [] }
      : this.#noAnchor();
  }

  async #treeFrom(
    anchor: Anchor,
    commit: string | null,
    git = new Git(this.#checkout.root),
  ): Promise<string> {
    const checkout = this.#checkout;
    return treeOfCommit(await checkout.store(), git, anchor, commit, await checkout.isLeftOut());
  }

  /** With it, every file of a commit goes through git's filters. */
  async #noAnchor(): Promise<Anchor> {
    return { tree: await emptyTree((await this.#checkout.store()).git), head: null, uncommitted: [] };
  }

  async #hasStartCommit(): Promise<boolean> {
    const { head } = baseOf(this.#state).position;
    return head === null || (await findCommit(new Git(this.#checkout.root), head)) !== null;
  }
}

function hasSnapshot(gitFolder: string, commit: string): boolean {
  return listSnapshots(gitFolder).some((kept) => kept.commit === commit);
}
