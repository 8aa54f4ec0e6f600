import { join } from 'node:path';
import type { Baseline, CheckResult } from '../../engine/evidence-vocabulary.ts';
import { baseOf, judgedBaseOf } from '../../engine/gate/baseline.ts';
import { checksFolderOf } from '../../engine/plan.ts';
import { pathsOf } from '../../engine/state/queries.ts';
import { proposeBuild } from '../../evidence/test-command.ts';
import type { ReviewCopy } from '../../workspace/copies/review-copy.ts';
import { parentsOf } from '../../workspace/paths.ts';
import type { Grounds, RunCopies } from './copies.ts';
import { SetupError } from './shell.ts';

/** It stays for the whole run, as the record of what the ignored files were at the start. */
const BASELINE_COPY = '_baseline';

/** What shells, interpreters and task runners say when there is nothing to run. */
const NOTHING_TO_RUN =
  /^.*(bash: -c: line \d+: (syntax error|unexpected EOF)|python[\d.]*: No module named|Missing script:|No rule to make target '(test|check)'\.|no such command: |: command not found$|\bsh: \d+: .*: not found$|^make.*: No such file or directory$).*$/m;
const NOT_EXECUTABLE = /^exit 12[67]$/;
const LAST_LINES = 12;

/** Forks run their checks side by side, so each throwaway copy has a name of its own. */
let copiesMade = 0;

/** Runs a run's checks, in the checkout or in a copy. */
export class RunChecks {
  readonly #grounds: Grounds;
  readonly #copies: RunCopies;
  #baselineCopy: { copy: ReviewCopy; signal: AbortSignal } | null = null;

  constructor(grounds: Grounds, copies: RunCopies) {
    this.#grounds = grounds;
    this.#copies = copies;
  }

  inCheckout(
    signal: AbortSignal,
    commands: string[] = this.#grounds.state.plan.checks,
  ): Promise<CheckResult[]> {
    return this.#run(this.#grounds.checkout.root, commands, signal);
  }

  async baseline(signal: AbortSignal): Promise<Baseline & { lacks: string[] }> {
    const { state, checkout } = this.#grounds;
    const base = judgedBaseOf(state);
    const copy = this.#copies.forChecks(BASELINE_COPY, signal, checkout);
    this.#baselineCopy = { copy, signal };
    const lacks = await this.#copies.fill(copy, base, base);
    if (state.change) await this.#rebuild(copy.path, signal);
    const inCopy = await this.#run(copy.path, state.plan.checks, signal);
    const rewritten = await copy.written(base);
    const red = inCopy.filter(({ passed }) => !passed).map(({ command }) => command);
    const before = red.length > 0 && !state.change ? await checkout.currentTree() : null;
    // The checkout may hold an earlier run's work by now, and then says nothing about the base.
    if (before !== base.tree) return { checks: inCopy.map(withCause), rewritten, lacks };

    const again = await this.inCheckout(signal, red);
    const written = pathsOf(await checkout.changes(before, await checkout.currentTree()));
    return {
      checks: inCopy.map((check) =>
        withCause(again.find(({ command }) => command === check.command) ?? check),
      ),
      rewritten: [...new Set([...rewritten, ...written])],
      redInCopies: again.filter(({ passed }) => passed).map(({ command }) => command),
      lacks,
    };
  }

  /** The project's build, where it has one that Enbanc can tell. */
  buildCommand(): string | null {
    const { state, checkout } = this.#grounds;
    return proposeBuild(join(checkout.root, checksFolderOf(state.plan)));
  }

  /**
   * Runs checks on a tree in a fresh copy, in which the ignored files of `reverted` are as at the run's start. The
   * setup and the project's build run first. A check that is red in any copy could tell nothing, and is left out.
   */
  async inCopy(
    tree: string,
    commands: string[],
    reverted: string[],
    signal: AbortSignal,
  ): Promise<{ checks: CheckResult[]; build: CheckResult | null }> {
    const { state, records } = this.#grounds;
    const telling = commands.filter((command) => !state.baseline?.redInCopies?.includes(command));
    if (telling.length === 0) return { checks: [], build: null };
    const copy = this.#copies.forChecks(`_delivered-${++copiesMade}`, signal, this.#grounds.checkout);
    try {
      await copy.remove();
      const from = join(records.copies, BASELINE_COPY);
      await this.#copies.fill(
        copy,
        { tree },
        baseOf(state),
        reverted.map((path) => ({ path, from })),
      );
      const [build = null] = await this.#run(copy.path, [this.buildCommand() ?? []].flat(), signal);
      return { checks: await this.#run(copy.path, telling, signal), build };
    } finally {
      await copy.remove();
    }
  }

  /** Runs checks on a mix of two trees. It gives no result where that could tell nothing. */
  async onMix(tree: string, commands: string[], signal: AbortSignal): Promise<CheckResult[]> {
    const { baseline } = this.#grounds.state;
    const telling = commands.filter((command) => !baseline?.redInCopies?.includes(command));
    if (telling.length === 0) return [];
    try {
      return await this.onTree(tree, telling, signal);
    } catch (error) {
      if (error instanceof SetupError) return [];
      throw error;
    }
  }

  /** Runs the checks on a change that is reviewed. The base's copy is set to it, which writes only the changed files. */
  async onChange(tree: string, signal: AbortSignal): Promise<CheckResult[]> {
    const { state } = this.#grounds;
    const used = this.#baselineCopy;
    if (used?.signal !== signal) return this.onTree(tree, state.plan.checks, signal);
    return this.#runIn(used.copy, tree, state.plan.checks, signal);
  }

  /** Runs checks on any tree, in a fresh copy. */
  async onTree(tree: string, commands: string[], signal: AbortSignal): Promise<CheckResult[]> {
    const copy = this.#copies.forChecks(`_checked-${++copiesMade}`, signal, this.#grounds.checkout);
    try {
      return await this.#runIn(copy, tree, commands, signal);
    } finally {
      await copy.remove();
    }
  }

  async #runIn(
    copy: ReviewCopy,
    tree: string,
    commands: string[],
    signal: AbortSignal,
  ): Promise<CheckResult[]> {
    await this.#copies.fill(copy, { tree }, judgedBaseOf(this.#grounds.state));
    await this.#rebuild(copy.path, signal);
    return (await this.#run(copy.path, commands, signal)).map(withCause);
  }

  /** A copy has the checkout's build output, which may have been made from other source. */
  async #rebuild(root: string, signal: AbortSignal): Promise<void> {
    const { checkout, shell } = this.#grounds;
    const outputs = (await checkout.ignored()).filter(({ kind }) => kind === 'output');
    const builds = new Map<string, string>();
    for (const { path } of outputs) {
      const folder = ['', ...parentsOf(path)]
        .sort((one, other) => other.length - one.length)
        .find((each) => proposeBuild(join(root, each)));
      if (folder !== undefined) builds.set(folder, proposeBuild(join(root, folder)) ?? '');
    }
    // A build at the root is taken to cover the packages below it.
    const top = builds.size > 1 ? proposeBuild(root) : null;
    for (const [folder, command] of top ? [['', top] as const] : builds)
      await shell.run({ command, root, folder, signal });
  }

  async #run(root: string, commands: string[], signal: AbortSignal): Promise<CheckResult[]> {
    const { shell, state } = this.#grounds;
    const results: CheckResult[] = [];
    for (const command of commands) {
      // The search for report files walks the project, so it is spared where the base was green and wrote none.
      const before = state.baseline?.checks.find((check) => check.command === command);
      const count = before?.passed && !before.tests ? 'output' : 'output-and-files';
      results.push(await shell.run({ command, root, folder: checksFolderOf(state.plan), count, signal }));
    }
    return results;
  }
}

function withCause(check: CheckResult): CheckResult {
  const { passed, ending, output } = check;
  if (passed) return check;
  const lines = output.trim().split('\n');
  // A long output comes from tests that ran, whatever one of them printed.
  const said = lines.length <= LAST_LINES ? NOTHING_TO_RUN.exec(output)?.[0] : undefined;
  const isUnrun = NOT_EXECUTABLE.test(ending) || ending.startsWith('could not start');
  const cause = said ?? (isUnrun ? lines.at(-1) || ending : undefined);
  return cause === undefined ? check : { ...check, cannotStart: cause.trim().slice(0, 200) };
}
