import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Queue } from '../../base/queue.ts';
import type { WorktreesPort } from '../../engine/ports.ts';
import { CONFLICT_SIDES, type KeptFile } from '../../engine/ports.ts';
import { recoveryCommand } from '../../engine/recovery.ts';
import { pathsOf } from '../../engine/state/queries.ts';
import { type SideWorktree, sideWorktreeSchema, type Undelivered } from '../../engine/vocabulary.ts';
import { withRecords } from '../../runs/checkout.ts';
import { Git } from '../../workspace/git/git.ts';
import { contains, findCommit } from '../../workspace/git/history.ts';
import { decidesInstall } from '../../workspace/ignored/kinds.ts';
import { changedPaths } from '../../workspace/snapshots/changes.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { mergeTrees } from '../../workspace/snapshots/merge.ts';
import { rewriteInTree } from '../../workspace/snapshots/rewrite.ts';
import { runRefs } from '../../workspace/snapshots/snapshots.ts';
import { createWorktree, discardWorktree, firstCommit } from '../../workspace/worktrees/create.ts';
import { copyDependencies } from '../../workspace/worktrees/dependencies.ts';
import { openWorktree } from '../../workspace/worktrees/linked.ts';
import type { Grounds } from './copies.ts';
import { SetupError } from './shell.ts';
import { findUndeliveredApart, ignoredEditsIn } from './undelivered.ts';

/**
 * The worktrees in which a run's builders work side by side. Their work is kept as snapshots, so none of the
 * operator's files that they start with reaches a commit. Git's list of them takes one writer at a time.
 */
export class SideWorktrees implements WorktreesPort {
  readonly #grounds: Grounds;
  readonly #git: Git;
  readonly #queue = new Queue();

  constructor(grounds: Grounds) {
    this.#grounds = grounds;
    this.#git = new Git(grounds.checkout.root);
  }

  open(name: string, signal: AbortSignal): Promise<SideWorktree> {
    return this.#queue.run(async () => {
      const { records, state, checkout, shell } = this.#grounds;
      mkdirSync(records.sideWorktrees, { recursive: true, mode: 0o700 });
      const root = join(realpathSync(records.sideWorktrees), name);
      const branch = `enbanc/${records.id}--${name}`;
      // An earlier try was cut off, or its step was taken back. Whatever it holds is kept.
      if (existsSync(root)) await this.#snapshot({ name, root }).catch(() => null);
      await this.#remove({ name, root, branch });
      rmSync(this.#closedFile(name), { force: true });

      const { commit } = await firstCommit(checkout.root);
      await createWorktree({
        checkout: withRecords(checkout, records),
        path: root,
        branch,
        commit,
        wishes: shell.wishes(signal),
      });
      const folder = join(root, state.plan.repository.subfolder);
      mkdirSync(folder, { recursive: true });
      const start = await this.filesOf({ root, head: commit }).snapshot(`opened-${name}`);
      return { name, root, folder, branch, startCommit: start.commit, startTree: start.tree, head: commit };
    });
  }

  async changed(worktree: SideWorktree): Promise<string[]> {
    return (await this.#change(worktree, this.filesOf(worktree))).paths;
  }

  /** Git would take a worktree that has lost its `.git` for part of a repository above it, so that is looked for first. */
  async opened(worktree: SideWorktree): Promise<Checkout> {
    await openWorktree(worktree.root);
    return this.filesOf(worktree);
  }

  async rewrite(worktree: SideWorktree, { path, rewrite }: KeptFile): Promise<void> {
    const files = await this.opened(worktree);
    const [store, start, tree] = [
      await files.store(),
      worktree.startTree as string,
      await files.currentTree(),
    ];
    const versionIn = async (each: string): Promise<string | undefined> =>
      (await files.files(each)).get(path)?.object;
    if ((await versionIn(tree)) === (await versionIn(start))) return;
    const wanted = await rewriteInTree(store, tree, path, rewrite);
    const isAsAtStart =
      (await versionIn(wanted)) === (await versionIn(await rewriteInTree(store, start, path, rewrite)));
    await files.restore(isAsAtStart ? start : wanted, [path]);
  }

  async update(
    ...[worktree, { from, to, leaveOut, kept }, signal]: Parameters<WorktreesPort['update']>
  ): ReturnType<WorktreesPort['update']> {
    const { checkout, base } = this.#grounds;
    const files = await this.opened(worktree);
    const [store, start] = [await files.store(), await checkout.snapshot(`branch-for-${worktree.name}`)];
    // With all three sides in one form, what the run writes there itself is never a conflict.
    const side = async (tree: string): Promise<string> =>
      kept ? rewriteInTree(store, tree, kept.path, kept.rewrite) : tree;
    const sides = {
      base: await side((await base.snapshotOf(from)).tree),
      ours: await side(start.tree),
      theirs: await side((await base.snapshotOf(to)).tree),
    };
    const { tree, paths, conflicts } = await mergeTrees(
      store,
      sides,
      (path) => !leaveOut.includes(path),
      CONFLICT_SIDES,
    );
    await files.restore(tree);

    const { commit: head } = await firstCommit(checkout.root);
    await new Git(worktree.root).text(['reset', '--quiet', head, '--']);
    await files.trackIfIgnored(tree, paths);
    const added =
      worktree.startTree === start.tree
        ? []
        : await changedPaths(store.git, worktree.startTree as string, start.tree);
    if (added.some(decidesInstall))
      await this.#install(checkout, worktree.root, paths.some(decidesInstall), signal);
    return { worktree: { ...worktree, startCommit: start.commit, startTree: start.tree, head }, conflicts };
  }

  async shareDependencies(worktree: SideWorktree, paths: string[], signal: AbortSignal): Promise<void> {
    if (paths.some(decidesInstall))
      await this.#install(await this.opened(worktree), this.#grounds.checkout.root, false, signal);
  }

  async undelivered(worktree: SideWorktree): Promise<Undelivered[]> {
    // The protocol deals with a worktree that has lost its repository.
    if (!(await openWorktree(worktree.root).catch(() => null))) return [];
    const files = this.filesOf(worktree);
    return findUndeliveredApart(this.#grounds.state, files, await this.#change(worktree, files));
  }

  async collect(worktree: SideWorktree): Promise<string | null> {
    const { commit, tree } = await this.#snapshot(worktree);
    return tree === (await this.#grounds.base.snapshotOf(worktree.startCommit)).tree ? null : commit;
  }

  close(worktree: SideWorktree): Promise<string | null> {
    return this.#queue.run(async () => {
      const closed = this.#closedFile(worktree.name);
      // The file is written first, so with it there, an earlier try may have removed half of the worktree.
      if (!existsSync(closed))
        writeFileSync(closed, existsSync(worktree.root) ? await this.#keepAll(worktree) : '');
      await this.#remove(worktree);
      return readFileSync(closed, 'utf8') || null;
    });
  }

  /** A stop leaves the worktrees for a resume. This keeps their work all the same, and says where. */
  async keepUnfinished(): Promise<{ snapshots: Record<string, string>; notes: string[] }> {
    const opened = [...this.#grounds.state.steps.values()].flatMap(
      ({ result }) => sideWorktreeSchema.safeParse(result).data ?? [],
    );
    const snapshots: Record<string, string> = {};
    const notes: string[] = [];
    for (const worktree of opened.filter(({ root }) => existsSync(root))) {
      const commit = await this.#keepAll(worktree).catch(() => '');
      if (!commit) continue;
      snapshots[worktree.name] = commit;
      notes.push(
        `Unfinished work is in ${worktree.root}. To get a file of it: ${recoveryCommand({ commit })}`,
      );
    }
    return { snapshots, notes };
  }

  async #install(from: Checkout, root: string, keepsOwn: boolean, signal: AbortSignal): Promise<void> {
    const { setup } = this.#grounds.shell.wishes(signal);
    if (!setup) return copyDependencies(from, root, keepsOwn);
    // A lockfile that is in conflict cannot be installed from. The checks then say what is missing.
    await setup(root).catch((error: unknown) => {
      if (!(error instanceof SetupError)) throw error;
    });
  }

  /** The last snapshot also has the ignored files that the builder wrote. Empty when it wrote nothing at all. */
  async #keepAll(worktree: SideWorktree): Promise<string> {
    await openWorktree(worktree.root);
    const files = this.filesOf(worktree);
    const change = await this.#change(worktree, files);
    const isUsers = await files.isLeftOut();
    const ignored = (await ignoredEditsIn(this.#grounds.state, files, change)).sources.filter(
      (path) => !isUsers(path),
    );
    if (change.paths.length + ignored.length === 0) return '';
    return (await files.snapshot(`worktree-${worktree.name}`, ignored)).commit;
  }

  async #snapshot(
    worktree: Pick<SideWorktree, 'name' | 'root' | 'head'>,
  ): Promise<{ commit: string; tree: string }> {
    await openWorktree(worktree.root);
    return this.filesOf(worktree).snapshot(`worktree-${worktree.name}`);
  }

  async #change({ startCommit }: SideWorktree, files: Checkout): Promise<{ tree: string; paths: string[] }> {
    const [start, tree] = [await this.#grounds.base.snapshotOf(startCommit), await files.currentTree()];
    return { tree, paths: tree === start.tree ? [] : pathsOf(await files.changes(start.tree, tree)) };
  }

  /** A ref keeps the commits that the builder made itself. */
  async #remove({ name, root, branch }: Pick<SideWorktree, 'name' | 'root' | 'branch'>): Promise<void> {
    const tip = await findCommit(this.#git, `refs/heads/${branch}`);
    if (tip && !(await contains(this.#git, 'HEAD', tip))) {
      await this.#git.text([
        'update-ref',
        `${runRefs(this.#grounds.records.id)}worktree-${name}-${tip.slice(0, 8)}`,
        tip,
      ]);
    }
    if (tip || existsSync(root)) await discardWorktree(this.#git.folder, root, branch);
  }

  /** A worktree from a run folder of version 1 has no `head`, and its start is read without the protocol's records. So is a task's. */
  filesOf({ root, head }: Pick<SideWorktree, 'root' | 'head'>): Checkout {
    const { checkout, records, state } = this.#grounds;
    return head === undefined || state.plan.tasks
      ? checkout.at(root, state.plan.recordPaths)
      : withRecords(checkout, records, root);
  }

  #closedFile(name: string): string {
    return join(this.#grounds.records.scratch, `closed-${name}`);
  }
}
