import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { workFolder } from '../engine/plan.ts';
import type { TurnJob, WorkspacePort } from '../engine/ports.ts';
import type { RunState } from '../engine/state.ts';
import { baseOf } from '../engine/steps/baseline.ts';
import type {
  ChangedFile,
  CheckResult,
  GitPosition,
  Outcome,
  Seat,
  Snapshot,
  Tampering,
} from '../engine/vocabulary.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { uncommittedPaths } from '../workspace/commits.ts';
import { copyEnvironment } from '../workspace/copy/environment.ts';
import { readPosition } from '../workspace/position.ts';
import { writeRecordFiles } from '../workspace/record-files.ts';
import { ReviewCopy, removeFolder } from '../workspace/review-copy.ts';
import { findTampering } from '../workspace/tampering/find-tampering.ts';
import { commitResult } from '../workspace/worktree/result.ts';
import { checkoutEnvironment, openCheckout } from './checkout.ts';
import type { RunRecords } from './records.ts';
import { runLine, runSetup } from './shell.ts';
import { SideWorktrees } from './side-worktrees.ts';

/** No role can have this name. */
const BASELINE_COPY = '_baseline';

/** The checkout, the checks and the review copies of one run. */
export class RunWorkspace implements WorkspacePort {
  readonly worktrees: SideWorktrees;
  readonly #records: RunRecords;
  readonly #state: RunState;
  readonly #checkout: Checkout;
  readonly #copies = new Map<string, ReviewCopy>();
  readonly #warming: Promise<void>[] = [];
  #copiesInUse = new AbortController();

  constructor(records: RunRecords, state: RunState) {
    this.worktrees = new SideWorktrees(records, state.plan);
    this.#records = records;
    this.#state = state;
    this.#checkout = openCheckout(records, state.plan, records.scratch);
  }

  get records(): string {
    return this.#records.folder;
  }

  snapshot(label: string): Promise<Snapshot> {
    return this.#checkout.snapshot(label);
  }

  snapshotOf(commit: string): Promise<Snapshot> {
    return this.#checkout.snapshotOf(commit);
  }

  async uncommitted(): Promise<string[]> {
    return this.#checkout.withoutExcluded(await uncommittedPaths(this.#state.plan.repository.root));
  }

  position(): Promise<GitPosition> {
    return readPosition(this.#state.plan.repository.root);
  }

  currentTree(): Promise<string> {
    return this.#checkout.currentTree();
  }

  changes(fromTree: string, toTree: string): Promise<ChangedFile[]> {
    return this.#checkout.changes(fromTree, toTree);
  }

  diff(fromTree: string, toTree: string): Promise<string> {
    return this.#checkout.diff(fromTree, toTree);
  }

  tampering(baseTree: string, candidateTree: string): Promise<Tampering[]> {
    const { checks, repository, tampering } = this.#state.plan;
    return findTampering(this.#checkout, baseTree, candidateTree, {
      checks,
      subfolder: repository.subfolder,
      ...tampering,
    });
  }

  lineCount(tree: string, path: string): Promise<number | null> {
    return this.#checkout.lineCount(tree, path);
  }

  restore(target: Snapshot): Promise<Snapshot> {
    return this.#checkout.restore(target);
  }

  async deliver(outcome: Outcome): Promise<void> {
    const { id, plan } = this.#state;
    if (!plan.worktree) return;
    const subject = plan.task.split('\n', 1)[0]?.slice(0, 72);
    // A protocol that commits has committed what it accepted.
    const message =
      plan.commits === null
        ? `${subject}\n\nEnbanc run ${id}: ${outcome}.`
        : `Keep what ${id} left uncommitted\n\nNo gate has judged this commit.`;
    await commitResult({ path: plan.repository.root, worktree: plan.worktree, message });
  }

  writeRecords(files: Record<string, string | null>): Promise<void> {
    const { repository, recordPaths } = this.#state.plan;
    return writeRecordFiles(repository.root, recordPaths, files);
  }

  runChecks(signal: AbortSignal): Promise<CheckResult[]> {
    return this.#runChecks(workFolder(this.#state.plan), this.#environment(), signal);
  }

  async checkBaseline(
    base: Snapshot,
    signal: AbortSignal,
  ): Promise<{ checks: CheckResult[]; rewritten: string[] }> {
    const copy = this.#newCopy(BASELINE_COPY, true, signal);
    await copy.prepare(base);
    const checks = await this.#runChecks(this.#folderIn(copy), copy.environment(this.#environment()), signal);
    const rewritten = await copy.written(base);
    await copy.remove();
    return { checks, rewritten };
  }

  warmCopies(): void {
    const cold = this.#state.plan.seats.filter(
      ({ role, part, pooled, inCheckout }) =>
        part === 'reviewer' && !pooled && !inCheckout && !this.#copies.has(role),
    );
    for (const seat of cold) {
      // A copy that cannot be made fails again in `prepareCopy`, where the failure is reported.
      this.#warming.push(
        this.#copyOf(seat)
          .warm()
          .catch(() => {}),
      );
    }
  }

  async prepareCopy(seat: Seat, candidate: Snapshot, base: Snapshot): Promise<string> {
    const copy = this.#copyOf(seat);
    await copy.prepare(candidate, base);
    return this.#folderIn(copy);
  }

  async removeCopy(role: string): Promise<void> {
    await this.#copies.get(role)?.remove();
    this.#copies.delete(role);
  }

  alterations(seat: Seat, candidate: Snapshot): Promise<string[]> {
    return this.#copyOf(seat).alterations(candidate);
  }

  /** The user's environment; for a turn in a copy or a worktree, without what leads back to the checkout. */
  environmentFor({ seat, place, worktree }: TurnJob): NodeJS.ProcessEnv {
    const env = this.#environment();
    if (worktree) return copyEnvironment(env, this.#state.plan.repository.root, worktree.root);
    return place === 'copy' ? this.#copyOf(seat).environment(env) : env;
  }

  /** Ends set-up commands that are still running. */
  async close(): Promise<void> {
    this.#copiesInUse.abort();
    this.#copiesInUse = new AbortController();
    this.#copies.clear();
    await Promise.allSettled(this.#warming.splice(0));
  }

  async removeCopies(): Promise<void> {
    await this.close();
    await removeFolder(this.#records.copies);
  }

  #environment(): NodeJS.ProcessEnv {
    return checkoutEnvironment(this.#state.plan);
  }

  #copyOf({ role, part }: Seat): ReviewCopy {
    const copy = this.#copies.get(role) ?? this.#newCopy(role, part === 'reviewer', this.#copiesInUse.signal);
    this.#copies.set(role, copy);
    return copy;
  }

  #newCopy(name: string, hasDependencies: boolean, signal: AbortSignal): ReviewCopy {
    const { repository, workspace } = this.#state.plan;
    const { setup: line } = workspace;
    const setup =
      line === null
        ? null
        : (cwd: string) =>
            runSetup(this.#records, this.#state.plan, {
              command: line,
              cwd,
              env: copy.environment(this.#environment()),
              signal,
            });
    const copy: ReviewCopy = new ReviewCopy({
      root: repository.root,
      path: join(this.#records.copies, name),
      base: baseOf(this.#state),
      dependencies: hasDependencies ? { copy: workspace.copy, setup } : null,
    });
    return copy;
  }

  #folderIn(copy: ReviewCopy): string {
    const folder = join(copy.path, this.#state.plan.repository.subfolder);
    // Git keeps no empty folder, and the run may have been started in one.
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  async #runChecks(cwd: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<CheckResult[]> {
    const { plan } = this.#state;
    const results: CheckResult[] = [];
    for (const command of plan.checks) {
      results.push({ command, ...(await runLine(this.#records, plan, { command, cwd, env, signal })) });
    }
    return results;
  }
}
