import { mkdirSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { runShell, type ShellResult } from '../../runners/shell.ts';
import { workFolder } from '../engine/plan.ts';
import type { WorkspacePort } from '../engine/ports.ts';
import type { RunState } from '../engine/state.ts';
import { baseOf } from '../engine/steps/baseline.ts';
import type { ChangedFile, CheckResult, Seat, Snapshot } from '../engine/vocabulary.ts';
import { Checkout } from '../workspace/checkout.ts';
import { ReviewCopy, removeFolder } from '../workspace/review-copy.ts';
import type { RunRecords } from './records.ts';

/** No role can have this name. */
const BASELINE_COPY = '_baseline';

/** The checkout, the checks and the review copies of one run. */
export class RunWorkspace implements WorkspacePort {
  readonly #records: RunRecords;
  readonly #state: RunState;
  readonly #checkout: Checkout;
  readonly #copies = new Map<string, ReviewCopy>();
  readonly #warming: Promise<void>[] = [];
  #copiesInUse = new AbortController();

  constructor(records: RunRecords, state: RunState) {
    const { root } = state.plan.repository;
    this.#records = records;
    this.#state = state;
    this.#checkout = new Checkout({
      root,
      runId: state.id,
      scratch: join(records.folder, 'scratch'),
      // It matters only where the records were put inside the repository.
      exclude: [relative(root, records.home)],
    });
  }

  snapshot(label: string): Promise<Snapshot> {
    return this.#checkout.snapshot(label);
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

  restore(target: Snapshot): Promise<Snapshot> {
    return this.#checkout.restore(target);
  }

  runChecks(signal: AbortSignal): Promise<CheckResult[]> {
    return this.#runChecks(workFolder(this.#state.plan), process.env, signal);
  }

  async checkBaseline(
    base: Snapshot,
    signal: AbortSignal,
  ): Promise<{ checks: CheckResult[]; rewritten: string[] }> {
    const copy = this.#newCopy(BASELINE_COPY, true, signal);
    await copy.prepare(base);
    const checks = await this.#runChecks(this.#folderIn(copy), copy.environment(process.env), signal);
    const rewritten = await copy.written(base);
    await copy.remove();
    return { checks, rewritten };
  }

  warmCopies(): void {
    const cold = this.#state.plan.seats.filter(
      ({ role, part }) => part === 'reviewer' && !this.#copies.has(role),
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

  async prepareCopy(seat: Seat, candidate: Snapshot): Promise<string> {
    const copy = this.#copyOf(seat);
    await copy.prepare(candidate);
    return this.#folderIn(copy);
  }

  alterations(seat: Seat, candidate: Snapshot): Promise<string[]> {
    return this.#copyOf(seat).alterations(candidate);
  }

  /** The user's environment; for a seat that works in a copy, without what leads back to the checkout. */
  environmentFor(seat: Seat): NodeJS.ProcessEnv {
    return this.#copies.get(seat.role)?.environment(process.env) ?? process.env;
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

  #copyOf({ role, part }: Seat): ReviewCopy {
    const copy = this.#copies.get(role) ?? this.#newCopy(role, part === 'reviewer', this.#copiesInUse.signal);
    this.#copies.set(role, copy);
    return copy;
  }

  #newCopy(name: string, hasDependencies: boolean, signal: AbortSignal): ReviewCopy {
    const { repository, workspace } = this.#state.plan;
    const { setup: line } = workspace;
    const setup =
      line === null ? null : (cwd: string) => this.#setUp(line, cwd, copy.environment(process.env), signal);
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

  async #setUp(command: string, cwd: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<void> {
    const { passed, ending, output } = await this.#shell(command, cwd, env, signal);
    if (!passed) throw new Error(`workspace.setup "${command}" failed in ${cwd} (${ending}).\n${output}`);
  }

  async #runChecks(cwd: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const command of this.#state.plan.checks)
      results.push({ command, ...(await this.#shell(command, cwd, env, signal)) });
    return results;
  }

  #shell(command: string, cwd: string, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<ShellResult> {
    const { commands } = this.#records;
    mkdirSync(commands, { recursive: true });
    const folder = join(commands, String(readdirSync(commands).length + 1).padStart(3, '0'));
    const timeoutMs = this.#state.plan.timeouts.checkMs;
    return runShell({ command, cwd, env: { ...env, CI: '1' }, timeoutMs, folder, signal });
  }
}
