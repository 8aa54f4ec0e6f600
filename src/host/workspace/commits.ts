import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listed } from '../../base/quantities.ts';
import type { CheckResult } from '../../engine/evidence-vocabulary.ts';
import { baseOf } from '../../engine/gate/baseline.ts';
import type { CommitAttempt, CommitsPort, NamedCommit, Replaced } from '../../engine/ports.ts';
import { currentIteration } from '../../engine/state/queries.ts';
import type { Base, Outcome } from '../../engine/vocabulary.ts';
import { withRecords } from '../../runs/checkout.ts';
import { type CommitPlan, commitWork, findEarlierTry, TRAILER } from '../../workspace/commits/commit.ts';
import { subjectLine } from '../../workspace/commits/message.ts';
import { takeCommitsBack, whyNotTakeBack } from '../../workspace/commits/take-back.ts';
import { findWork, type Work } from '../../workspace/commits/work.ts';
import { isFileOrLink } from '../../workspace/folders.ts';
import { Git } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/history.ts';
import { findOperation, readPosition } from '../../workspace/git/position.ts';
import { changedPaths } from '../../workspace/snapshots/changes.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { mergeTrees } from '../../workspace/snapshots/merge.ts';
import { inspector } from '../../workspace/snapshots/working-files.ts';
import { openWorktree } from '../../workspace/worktrees/linked.ts';
import { commitResult } from '../../workspace/worktrees/result.ts';
import type { RunChecks } from './checks.ts';
import type { Grounds } from './copies.ts';

/** Every commit that Enbanc makes of a run's files. */
export class RunCommits implements CommitsPort {
  readonly #grounds: Grounds;
  readonly #checks: RunChecks;
  /** A protocol may commit its own records. */
  readonly #allFiles: Checkout;

  constructor(grounds: Grounds, checks: RunChecks) {
    this.#grounds = grounds;
    this.#checks = checks;
    this.#allFiles = withRecords(grounds.checkout, grounds.records);
  }

  findEarlierTry(id: string): Promise<string | null> {
    return findEarlierTry(this.#allFiles.root, id);
  }

  operationUnderWay(): Promise<string | null> {
    return findOperation(this.#allFiles.root);
  }

  commit(request: NamedCommit, leaveOut: string[], signal: AbortSignal): Promise<CommitAttempt> {
    const { includes = () => true } = request;
    // A run's own branch is not the user's, so their hooks have no say until they take the result.
    const hasHooks = !request.isInterim && !this.#grounds.state.plan.worktree;
    const work = (): Promise<Work> =>
      this.findWork(this.#allFiles, (path) => includes(path) && !leaveOut.includes(path));
    return this.commitIn(this.#grounds.checkout, { ...request, work }, hasHooks ? signal : null);
  }

  /** Commits in the run's checkout or in the user's. With no signal, no hook runs. */
  async commitIn(
    checkout: Checkout,
    request: Omit<CommitPlan, 'work' | 'runCommit'> & { work(): Promise<Work | 'index'> },
    signal: AbortSignal | null,
  ): Promise<CommitAttempt> {
    const { shell, records } = this.#grounds;
    const allFiles = checkout === this.#grounds.checkout ? this.#allFiles : withRecords(checkout, records);
    const runCommit: CommitPlan['runCommit'] = signal
      ? (command, variables, scratch) =>
          shell.run({ command, root: checkout.root, variables, writable: [scratch], signal })
      : undefined;

    let rewritten: string[] = [];
    for (let tries = 1; ; tries++) {
      const work = await request.work();
      if (work !== 'index' && work.entangled.length > 0) return { kind: 'entangled', paths: work.entangled };
      const before = signal && (await checkout.currentTree());
      const result = await commitWork(allFiles, { ...request, work, runCommit });
      const written = before === null || work === 'index' ? [] : await changedSince(checkout, before, work);
      rewritten = [...rewritten, ...written];
      if (result.kind === 'committed') {
        const isRecord = await checkout.isLeftOut();
        return {
          ...result,
          rewritten: [...new Set([...rewritten, ...result.rewritten.filter((path) => !isRecord(path))])],
        };
      }
      // Some formatting hooks fail whenever they have changed a file, and pass on the second try.
      if (written.length > 0 && tries === 1) continue;
      const check = { ...result.result, command: result.hook ? `the ${result.hook} hook` : 'git commit' };
      if (result.hook === null) return { kind: 'failed', check };
      return { kind: result.hook.endsWith('commit-msg') ? 'subject-refused' : 'files-refused', check };
    }
  }

  async merge(
    from: string,
    to: string,
    includes?: (path: string) => boolean,
  ): Promise<{ paths: string[]; conflicts: string[] }> {
    const { base } = this.#grounds;
    return mergeInto(
      this.#allFiles,
      (await base.snapshotOf(from)).tree,
      (await base.snapshotOf(to)).tree,
      includes,
    );
  }

  async uncommitted(): Promise<{ work: string[]; operators: string[] }> {
    const { whole, parts, operators, entangled } = await this.findWork(this.#grounds.checkout);
    return { work: [...whole, ...parts.map(({ path }) => path)], operators: [...operators, ...entangled] };
  }

  checkHead(signal: AbortSignal): Promise<CheckResult[]> {
    return this.#checkCommit('HEAD', signal);
  }

  async restorePoint(): Promise<Base> {
    return { ...(await this.#allFiles.snapshot('gate')), position: await readPosition(this.#allFiles.root) };
  }

  whyNotRewind({ position }: Base): Promise<string | null> {
    return whyNotTakeBack(this.#allFiles.root, this.#grounds.state.id, position);
  }

  async rewind({ tree, position }: Base): Promise<Replaced & { tip: string | null }> {
    const tip = await takeCommitsBack(this.#allFiles.root, this.#grounds.state.id, position);
    return { ...(await this.#allFiles.restore(tree)), tip };
  }

  /** Commits the result of a run in a worktree on its branch, and writes a patch where a merge would not give it. */
  async deliver(outcome: Outcome, signal?: AbortSignal): Promise<{ patch?: string; warnings: string[] }> {
    const { id, plan, base } = this.#grounds.state;
    // Tasks are committed as they pass, and nothing else belongs on their branch.
    if (!plan.worktree || !base || plan.tasks) return { warnings: [] };
    await openWorktree(plan.repository.root);
    const work = await this.findWork(this.#allFiles);
    const patch = await this.#writePatchIfNeeded(work);
    if (work.entangled.length > 0) {
      const text = `The result is not on its branch, since it builds on your uncommitted work in ${listed(work.entangled)}.`;
      return { patch, warnings: [text] };
    }

    // A protocol that commits has committed what it accepted.
    const message =
      plan.commits === null
        ? `${subjectLine(plan.task)}\n\nEnbanc run ${id}: ${outcome}.`
        : `Keep what ${id} left uncommitted\n\nNo gate has judged this commit.\n\n${TRAILER}: ${id}/result`;
    const commit = await commitResult(this.#allFiles, plan.worktree, work, message);
    const passed =
      currentIteration(this.#grounds.state)?.candidate?.checks.filter((check) => check.passed) ?? [];
    const needsCheck =
      signal && commit && outcome !== 'rejected' && plan.commits === null && work.operators.length > 0;
    const checks = needsCheck
      ? await this.#checkCommit(
          commit,
          signal,
          passed.map(({ command }) => command),
        )
      : [];
    const warnings = checks
      .filter((check) => !check.passed)
      .map(
        ({ command }) =>
          `"${command}" fails on the branch alone: the result needs your uncommitted ${listed(work.operators)}.`,
      );
    return { patch, warnings };
  }

  async findWork(checkout: Checkout, includes: (path: string) => boolean = () => true): Promise<Work> {
    const { base } = this.#grounds;
    const operatorEdits = (await base.operatorEdits()).map((edit) => ({ ...edit, paths: edit.apart }));
    return findWork(
      { checkout, operatorEdits, treeOfCommit: (commit) => base.treeOfCommit(commit) },
      includes,
    );
  }

  async #checkCommit(
    name: string,
    signal: AbortSignal,
    commands = this.#grounds.state.plan.checks,
  ): Promise<CheckResult[]> {
    const { base, checkout } = this.#grounds;
    const tree = await base.treeOfCommit(await findCommit(new Git(checkout.root), name));
    if (tree === (await checkout.currentTree())) return this.#checks.inCheckout(signal, commands);
    return (await this.#checks.inCopy(tree, commands, [], signal)).checks;
  }

  /** Git merges nothing into a submodule, and refuses many merges beside uncommitted work. */
  async #writePatchIfNeeded({ entangled, inSubmodules }: Work): Promise<string | undefined> {
    const { state, records, checkout, base } = this.#grounds;
    const { git } = await checkout.store();
    const [start, tree] = [baseOf(state).tree, await checkout.currentTree()];
    const uncommitted = new Set((await base.operatorEdits())[0]?.paths);
    const changed = uncommitted.size > 0 ? await changedPaths(git, start, tree) : [];
    // A protocol's own commits are worth a merge, where that can work at all.
    const isInTheWay = changed.some((path) => state.plan.commits === null || uncommitted.has(path));
    if (!isInTheWay && entangled.length + inSubmodules.length === 0) return undefined;
    const patch = join(records.folder, 'result.patch');
    await writeFile(patch, await git.bytes(['diff-tree', '--binary', start, tree]));
    return patch;
  }
}

/** Adds to a checkout's files what changed from one tree to another. A conflict changes nothing. */
export async function mergeInto(
  checkout: Checkout,
  base: string,
  theirs: string,
  includes?: (path: string) => boolean,
): Promise<{ paths: string[]; conflicts: string[] }> {
  const ours = await checkout.currentTree();
  const { tree, paths, conflicts } = await mergeTrees(
    await checkout.store(),
    { base, ours, theirs },
    includes,
  );
  const [known, inspect] = [await checkout.files(ours), inspector(checkout.root)];
  // A file that is there and in no snapshot is an ignored one, which may be the operator's only copy.
  const blocked = [...conflicts, ...paths.filter((path) => !known.has(path) && isFileOrLink(inspect(path)))];
  if (blocked.length === 0 && tree !== ours) {
    await checkout.restore(tree, paths);
    await checkout.trackIfIgnored(tree, paths);
  }
  return { paths, conflicts: blocked };
}

/** Which of the work's files a hook has written. Any other change is someone else's. */
async function changedSince(checkout: Checkout, tree: string, { whole, parts }: Work): Promise<string[]> {
  const now = await checkout.currentTree();
  const own = new Set([...whole, ...parts.map(({ path }) => path)]);
  return now === tree
    ? []
    : (await changedPaths((await checkout.store()).git, tree, now)).filter((path) => own.has(path));
}
