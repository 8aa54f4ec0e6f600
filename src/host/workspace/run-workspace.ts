import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RunLog } from '../../engine/journal/run-log.ts';
import { checksFolderOf } from '../../engine/plan.ts';
import type { FolderPort, TurnJob, WorkspacePort } from '../../engine/ports.ts';
import type { SideWorktree } from '../../engine/vocabulary.ts';
import { gatherEvidence } from '../../evidence/gather-evidence.ts';
import { withTestsOfRival } from '../../evidence/rival-tests.ts';
import { findTampering } from '../../evidence/tampering/find-tampering.ts';
import { openCheckout } from '../../runs/checkout.ts';
import type { RunRecords } from '../../runs/records.ts';
import { RunBase } from '../../runs/run-base.ts';
import { readPosition } from '../../workspace/git/position.ts';
import { uncommittedPaths } from '../../workspace/git/uncommitted.ts';
import { writeRecordFiles } from '../../workspace/record-files.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { setAsideWarnings } from '../sandbox/startup-files.ts';
import { RunBackup } from './backup.ts';
import { RunChecks } from './checks.ts';
import { RunCommits } from './commits.ts';
import { RunCopies } from './copies.ts';
import { Landing } from './landing.ts';
import { findLostWork } from './lost-work.ts';
import { RunProofs } from './proofs.ts';
import { RunShell } from './shell.ts';
import { SideWorktrees } from './side-worktrees.ts';
import { findUndelivered } from './undelivered.ts';

const LARGEST_PATCH_BYTES = 32 * 2 ** 20;

export interface RunWorkspace extends WorkspacePort {
  proofs: RunProofs;
  landing: Landing;
  /** The user's environment; for a turn in a copy or a worktree, without what leads back to the checkout. */
  environmentFor(job: TurnJob): NodeJS.ProcessEnv;
  /** The checkout, worktree or copy in which a turn works. */
  rootOf(job: TurnJob): string;
  /** The changed files that steer agents, which a turn's copy has as in the base. */
  revertedFor(job: TurnJob): string[];
  /** Ends set-up commands that are still running. */
  close(): Promise<void>;
  removeCopies(): Promise<void>;
}

/** Wires the checkout, the checks, the copies and the commits of one run to the engine's port. */
export function openWorkspace(records: RunRecords, log: RunLog): RunWorkspace {
  const { state } = log;
  const { plan } = state;
  const { root } = plan.repository;
  const checkout = openCheckout(records, plan);
  const base = new RunBase(checkout, state);
  const shell = new RunShell(records, plan);
  const grounds = { records, state, checkout, base, shell };
  const backup = new RunBackup(grounds);
  const copies = new RunCopies(grounds);
  const checks = new RunChecks(grounds, copies);
  const commits = new RunCommits(grounds, checks);
  const worktrees = new SideWorktrees(grounds);
  /** The checkout whose ignored files the copies of some work get. A fork that is closed has none to give. */
  const homeOf = (worktree: SideWorktree | undefined): Checkout =>
    worktree && existsSync(worktree.root) ? worktrees.filesOf(worktree) : checkout;
  const proofs = new RunProofs(grounds, copies, homeOf);
  const judgedBy = { checks: plan.checks, subfolder: checksFolderOf(plan), ...plan.tampering };
  const rootOf = ({ seat, place, worktree }: TurnJob): string =>
    place === 'copy' ? copies.of(seat).path : (worktree?.root ?? root);

  const folderPort = (files: () => Promise<Checkout>): FolderPort => {
    const checksIn = (folder: Checkout): RunChecks =>
      folder === checkout ? checks : new RunChecks({ ...grounds, checkout: folder }, copies);
    return {
      snapshot: async (label) => (await files()).snapshot(label),
      currentTree: async () => (await files()).currentTree(),
      restore: async ({ tree }, only) => (await files()).restore(tree, only),
      runChecks: async (signal) => checksIn(await files()).inCheckout(signal),
      async evidence(request, signal) {
        const own = checksIn(await files());
        return gatherEvidence(checkout, request, {
          ...judgedBy,
          runChecks: (tree, commands) => own.onMix(tree, commands, signal),
        });
      },
      async undelivered(candidate, green, signal) {
        const folder = await files();
        return findUndelivered({ ...grounds, checkout: folder }, checksIn(folder), candidate, green, signal);
      },
    };
  };

  return {
    ...folderPort(async () => checkout),
    inFork: (worktree) => folderPort(() => worktrees.opened(worktree)),
    records: records.folder,
    worktrees,
    commits,
    proofs,
    landing: new Landing(grounds, checks, commits),

    async takeBase(inherited) {
      const taken = await base.take(inherited);
      if (taken && !inherited) copies.noteHead(taken.position.head);
      return taken;
    },
    takeChange: () => base.takeChange(),
    snapshotOf: (commit) => base.snapshotOf(commit),
    baseWithUpstream: (now) => base.withUpstream(now),
    uncommitted: () => uncommittedPaths(root, [...plan.recordPaths, ...records.homesFrom(root)]),
    async position() {
      const position = await readPosition(root);
      copies.noteHead(position.head);
      return position;
    },
    changes: rememberingLast((from, to) => checkout.changes(from, to)),
    diff: rememberingLast((from, to) => checkout.diff(from, to, { maxBytes: LARGEST_PATCH_BYTES })),
    tampering: (from, to) => findTampering(checkout, from, to, judgedBy),
    readFile: (tree, path) => checkout.readFile(tree, path),
    readFiles: rememberingLast((tree, paths) => checkout.readPlainFiles(tree, paths)),
    lineCount: rememberingLast((tree, path) => checkout.lineCount(tree, path)),
    lostWork: (tree) => findLostWork(grounds, tree),
    backUpIgnored: () => backup.take(),
    rescueIgnored: async () => [...(await backup.rescue()), ...setAsideWarnings(records)],
    async deliver(outcome, signal) {
      const kept = outcome === 'stopped' ? await worktrees.keepUnfinished() : null;
      const { patch, warnings } = await commits.deliver(outcome, signal);
      return { patch, unfinished: kept?.snapshots, warnings: [...(kept?.notes ?? []), ...warnings] };
    },
    async writeRecords(files, alsoIn) {
      const warn = (text: string): void => void log.record({ type: 'warning.raised', text });
      const keeper = { records: records.folder, warn };
      const created = Object.keys(files).filter(
        (path) => files[path] !== null && !existsSync(join(root, path)),
      );
      await writeRecordFiles(root, plan.recordPaths, files, keeper);
      // A worktree's files are all new. Written second, those that it took from the checkout are known by now.
      if (alsoIn) await writeRecordFiles(alsoIn.root, plan.recordPaths, files, keeper);
      return created;
    },

    async crossCheck(tested, tests, signal) {
      const tree = await withTestsOfRival(checkout, tested.base.tree, tested.tree, tests.tree, judgedBy);
      const own = new RunChecks({ ...grounds, checkout: homeOf(tested.worktree) }, copies);
      return tree === null ? null : own.onMix(tree, plan.checks, signal);
    },
    checkInCopy: (tree, signal) => checks.onChange(tree, signal),
    checkBaseline: (signal) => checks.baseline(signal),

    warmCopies: () => copies.warm(),
    prepareCopy: (seat, candidate, against) =>
      copies.prepare(seat, candidate, against, homeOf(candidate.worktree)),
    removeCopy: (role) => copies.remove(role),
    alterations: (seat, candidate) => copies.of(seat).alterations(candidate),
    environmentFor: (job) => shell.environment(rootOf(job)),
    rootOf,
    revertedFor: ({ seat, place }) => (place === 'copy' ? copies.of(seat).reverted : []),
    close: () => copies.close(),
    removeCopies: () => copies.removeAll(),
  };
}

/** The judges of one candidate all ask the same of its tree, which never changes. */
function rememberingLast<Args extends unknown[], Result>(
  ask: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  let last: { args: Args; answer: Promise<Result> } | null = null;
  return (...args) => {
    if (last && isDeepStrictEqual(last.args, args)) return last.answer;
    const answer = ask(...args);
    last = { args, answer };
    answer.catch(() => {
      last = null;
    });
    return answer;
  };
}
