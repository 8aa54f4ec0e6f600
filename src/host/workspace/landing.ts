import { UsageError } from '../../base/errors.ts';
import { listed } from '../../base/quantities.ts';
import type { CommandResult } from '../../engine/controls/command.ts';
import type { CheckResult } from '../../engine/evidence-vocabulary.ts';
import { baseOf } from '../../engine/gate/baseline.ts';
import type { EventBody } from '../../engine/journal/events.ts';
import type { CommitAttempt } from '../../engine/ports.ts';
import { judgedTree, pathsOf } from '../../engine/state/queries.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import { claimCheckout } from '../../runs/checkout-lock.ts';
import type { RunRecords } from '../../runs/records.ts';
import { findWork, type Work } from '../../workspace/commits/work.ts';
import { Git } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/history.ts';
import { findOperation, readPosition } from '../../workspace/git/position.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { proposeMessage } from '../commit-message.ts';
import type { RunChecks } from './checks.ts';
import { mergeInto, type RunCommits } from './commits.ts';
import type { Grounds } from './copies.ts';
import { requirePass, standingCommit, standingLandings } from './result-commits.ts';

/** Brings the result of a run that has passed onto the user's branch, as one commit with their hooks and signing. */
export class Landing {
  readonly #grounds: Grounds;
  readonly #checks: RunChecks;
  readonly #commits: RunCommits;

  constructor(grounds: Grounds, checks: RunChecks, commits: RunCommits) {
    this.#grounds = grounds;
    this.#checks = checks;
    this.#commits = commits;
  }

  get records(): RunRecords {
    return this.#grounds.records;
  }

  async commit(given: string | undefined, signal: AbortSignal): Promise<CommandResult> {
    const { state, records, checkout } = this.#grounds;
    const { id, plan } = state;
    if (given?.trim() === '')
      throw new UsageError('The message is empty. Give it some text, or leave out -m.');
    const candidate = requirePass(state);
    const committed = await standingCommit(state);
    if (committed)
      return { events: [], message: `${id} is committed already, as ${committed.commit.slice(0, 7)}.` };
    const existing = await this.findCommitted();
    if (existing)
      return {
        events: [existing],
        message: `There is nothing to commit: the work of ${id} is in git already.`,
      };

    const own = plan.worktree ? checkout.at(plan.worktree.origin) : checkout;
    const operation = await findOperation(own.root);
    if (operation)
      throw new UsageError(`A ${operation} is under way in ${own.root}. Finish it or abort it first.`);
    const lock = claimCheckout(records, own.root);
    try {
      const message = given ?? (await proposeMessage(state));
      const { head, branch } = await readPosition(own.root);
      const isStaged = candidate.isExisting && plan.change?.head.of === 'index';
      const work = async (): Promise<Work | 'index'> => (isStaged ? 'index' : this.#commits.findWork(own));
      const attempt = plan.worktree
        ? await this.#bringOver(own, head, message, signal)
        : await this.#commits.commitIn(own, { message, work }, signal);
      return await this.#report(attempt, { own, head, branch, message, candidate }, signal);
    } finally {
      lock.release();
    }
  }

  /** Where the work that passed is in a commit already, the event that says so. It refuses work that has not passed, or is stale. */
  async findCommitted(): Promise<EventBody | null> {
    const { state, checkout, base } = this.#grounds;
    const candidate = requirePass(state);
    const { change, worktree } = state.plan;
    const from = change
      ? change.base.commit
      : ((await standingLandings(state))[0]?.from ?? baseOf(state).position.head);
    const event = { type: 'result.committed', isOwn: false, from, checks: [] as CheckResult[] } as const;
    if (candidate.isExisting && change?.head.of === 'commit') {
      const { head, branch } = await readPosition(checkout.root);
      const { commit } = change.head;
      return { ...event, commit, branch: head === commit ? branch : null, tree: candidate.tree };
    }

    const tree = judgedTree(state) ?? candidate.tree;
    const now = judgedTree(state) ? await checkout.currentTree() : await base.treeOfIndex();
    if (now !== tree) {
      const paths = listed(pathsOf(await checkout.changes(tree, now)));
      const again = change ? 'enbanc review' : `enbanc resume ${state.id}`;
      throw new UsageError(
        `The pass is stale: ${paths} changed since. Have the files judged again with \`${again}\`.`,
      );
    }
    const { head, branch } = await readPosition(checkout.root);
    if (worktree || head === null) return null;
    const { whole, parts, entangled } = await this.#commits.findWork(checkout);
    const isInGit = judgedTree(state)
      ? whole.length + parts.length + entangled.length === 0
      : tree === (await base.treeOfCommit(head));
    return isInGit && !candidate.empty ? { ...event, commit: head, branch, tree } : null;
  }

  /** Adds a worktree's result to the user's files, and commits it. If that fails, their files are as before. */
  async #bringOver(
    own: Checkout,
    head: string | null,
    message: string,
    signal: AbortSignal,
  ): Promise<CommitAttempt> {
    const { state, base } = this.#grounds;
    const start = baseOf(state).tree;
    const before = await own.snapshot('before-commit');
    const { paths, conflicts } = await mergeInto(
      own,
      (await standingLandings(state)).at(-1)?.tree ?? start,
      judgedTree(state) ?? start,
    );
    if (conflicts.length > 0) {
      throw new UsageError(
        `The result conflicts with your own changes to ${listed(conflicts)}. Nothing was changed. Merge it by hand from the branch ${state.plan.worktree?.branch}.`,
      );
    }
    // What a review has judged of the user's uncommitted work belongs to its result.
    const committed = state.plan.change ? start : await base.treeOfCommit(head);
    const theirs = {
      before: committed,
      after: before.tree,
      paths: pathsOf(await own.changes(committed, before.tree)),
    };
    const source = {
      checkout: own,
      operatorEdits: [theirs],
      treeOfCommit: (commit: string | null) => base.treeOfCommit(commit),
    };
    let attempt: CommitAttempt | undefined;
    try {
      const work = (): Promise<Work> =>
        findWork(source, (path) => state.plan.change !== undefined || paths.includes(path));
      attempt = await this.#commits.commitIn(own, { message, work }, signal);
      return attempt;
    } finally {
      if (attempt?.kind !== 'committed' && paths.length > 0) await own.restore(before.tree, paths);
    }
  }

  async #report(
    attempt: CommitAttempt,
    made: {
      own: Checkout;
      head: string | null;
      branch: string | null;
      message: string;
      candidate: Candidate;
    },
    signal: AbortSignal,
  ): Promise<CommandResult> {
    const { state, base, checkout } = this.#grounds;
    const { own, head, branch, message, candidate } = made;
    if (attempt.kind === 'entangled') {
      throw new UsageError(
        `The change builds on your own uncommitted work in ${listed(attempt.paths)}, so it cannot be committed alone. Nothing was committed. Commit those files yourself.`,
      );
    }
    if (attempt.kind !== 'committed') {
      const { check } = attempt;
      const refusal =
        `Nothing was committed: ${check.command} failed (${check.ending}).\n${check.output}`.trimEnd();
      return { events: [{ type: 'commit.refused', check }], message: refusal };
    }
    if (attempt.commit === null)
      throw new UsageError(`${state.id} changed nothing that your branch does not have.`);

    // Hooks, work that was left out, and a branch that has moved all make a commit that no check has seen.
    const commit = (await findCommit(new Git(own.root), 'HEAD')) ?? attempt.commit;
    const tree = await base.treeOfCommit(commit);
    const commands = candidate.checks.flatMap(({ command, passed }) => (passed ? command : []));
    const checks = tree === candidate.tree ? [] : await this.#checks.onMix(tree, commands, signal);
    const red = checks.find(({ passed }) => !passed);
    const { rewritten } = attempt;
    const remarks = [
      ...(rewritten.length > 0
        ? [`Your hooks changed ${listed(rewritten)} in the commit, which no judge has seen.`]
        : []),
      ...(red ? [`"${red.command}" fails on the commit (${red.ending}). Its log is ${red.log}`] : []),
    ];
    const from = state.plan.change
      ? state.plan.change.base.commit
      : ((await standingLandings(state))[0]?.from ?? head);
    const files = judgedTree(state) ? await checkout.currentTree() : candidate.tree;
    return {
      events: [
        { type: 'result.committed', isOwn: true, commit, branch, from, tree: files, checks },
        ...remarks.map((text): EventBody => ({ type: 'warning.raised', text })),
      ],
      message: [
        `Committed ${commit.slice(0, 7)}${branch ? ` on ${branch}` : ''}: ${message.trim().split('\n', 1)[0]}`,
        ...remarks,
        ...(checks.length > 0 && !red ? ['The checks ran again on the commit, and are green.'] : []),
      ].join('\n'),
    };
  }
}
