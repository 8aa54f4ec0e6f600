import {
  type Candidate,
  type ChangedFile,
  type CheckResult,
  prose,
  repo,
  type StepWorld,
  unstable,
} from 'enbanc';
import type { Cycle, JudgedRound, OpenRound } from './cycle.ts';
import { artifactFault, isClosingDocument, reviewDocuments } from './documents.ts';
import { commitLine, commitsSince, dropSnapshots, fromFirstSnapshot, isSnapshot } from './history.ts';
import type { Reply } from './replies.ts';
import { UNTOLD_TASK } from './settings.ts';
import * as turns from './turns.ts';

export interface Closed {
  handover: Cycle['handover'];
  /** One line for each of the cycle's commits. */
  commits: string[];
  end: Cycle['start'];
}

/**
 * Has the reviewer close, and leaves on the branch what passed the gate and no snapshot. Returns null if the cycle needs
 * another round: files have changed since the gate and need a review, or the commit was refused and needs a fix.
 */
export async function close(open: OpenRound, judged: JudgedRound): Promise<Closed | null> {
  const { cycle, round } = open;
  const before = await round.step('before-close', (world) => world.position());
  const report = await turns.close(open, judged);
  const { unreviewed, tree, refusal } = await round.step('commits', async (world) => {
    const changes = await changesSinceGate(world, cycle, judged.candidate, report);
    if (changes.unreviewed.length > 0) return { ...changes, refusal: null };
    const message = report.commit_message?.trim() || subjectOf(open);
    const { refusal, changed } = await commitWork(world, cycle, judged, message, changes.closing);
    // A file may have been saved while git was at work.
    return { ...(await changesSinceGate(world, cycle, judged.candidate, report, changed)), refusal };
  });
  if (refusal) {
    cycle.judged.splice(-1, 1, withRedCheck(judged, refusal));
    return null;
  }
  if (unreviewed.length > 0) {
    await askIfUnsettled(open, unreviewed);
    return null;
  }

  const folds = await mayFold(open, before.head);
  return round.step('closed', async (world) => {
    if (folds) await dropSnapshots(world.root, cycle.start.head);
    world.keep('triad/snapshot', null);
    return {
      handover: handoverOf(report, world.folder),
      commits: (await commitsSince(world.root, cycle.start.head)).map(commitLine),
      end: { head: (await world.position()).head, tree },
    };
  });
}

/** Commits the review snapshot, unless the reviewer is a client and sees to that itself. Returns the cycle's changes. */
export function commitSnapshot(open: OpenRound, { tree }: Candidate): Promise<ChangedFile[]> {
  const { cycle, round, documents } = open;
  return round.step('snapshot', async (world) => {
    if (world.seat('reviewer').agent !== unstable.EXTERNAL_AGENT) {
      const message = `wip: review snapshot ${documents.stamp}`;
      const { commit } = await world.commit({ message, includes: isWork(cycle), isInterim: true });
      world.keep('triad/snapshot', commit ?? (await world.position()).head);
      world.keep('triad/snapshot-round', round.number);
    }
    world.keep('triad/beside-operator', (await world.uncommitted()).operators.length > 0);
    return world.changes(cycle.start.tree, tree);
  });
}

/** Commits the work in place of the snapshots on top of the branch, and then the closing documents. */
async function commitWork(
  world: StepWorld,
  cycle: Cycle,
  { gate, candidate }: JudgedRound,
  message: string,
  closing: string[],
): Promise<{ refusal: CheckResult | null; changed: string[] }> {
  const commits = await commitsSince(world.root, cycle.start.head);
  const parent = commits[commits.findLastIndex((commit) => !isSnapshot(commit)) + 1]?.parent;
  const isClosing = (path: string): boolean => closing.includes(path);
  const includes = isWork(cycle);
  for (const request of [
    { message, includes: (path: string) => includes(path) && !isClosing(path), parent },
    { message: 'Update the plan, and write down the next task', includes: isClosing },
  ]) {
    const made = await world.commit({ ...request, gate });
    if (made.refusal || made.changed.length > 0) return made;
  }
  return { refusal: await world.checkCommitted(candidate), changed: [] };
}

/**
 * `closing` is what the reviewer may write in closing, and `unreviewed` is the rest. That includes a stray write that the
 * operator has kept, and the paths for which the engine has `refused` a commit.
 */
async function changesSinceGate(
  world: StepWorld,
  cycle: Cycle,
  passed: Candidate,
  { artifact }: Reply<'close'>,
  refused: string[] = [],
): Promise<{ tree: string; closing: string[]; unreviewed: string[] }> {
  const tree = await world.currentTree();
  const changed = await world.changedSince(passed);
  const closing = changed.filter((path) => isClosingDocument(cycle.settings.docs, artifact, path));
  const unreviewed = [...new Set([...refused, ...changed.filter((path) => !closing.includes(path))])];
  if (unreviewed.length > 0) {
    world.warn(
      `${prose.listed(unreviewed)} changed after the gate of cycle ${cycle.number}, and needed a new review.`,
    );
  }
  return { tree, closing, unreviewed };
}

/** Folding rewrites the commits above a snapshot. The operator is asked, unless a client made them all in closing. */
async function mayFold({ cycle, round }: OpenRound, headBeforeClose: string | null): Promise<boolean> {
  const foreign = await round.step('foreign-commits', async ({ root, seat }) => {
    const isClient = seat('reviewer').agent === unstable.EXTERNAL_AGENT;
    const own = isClient ? await commitsSince(root, headBeforeClose) : [];
    const buried = fromFirstSnapshot(await commitsSince(root, cycle.start.head));
    return buried.filter((commit) => !isSnapshot(commit) && !own.some(({ sha }) => sha === commit.sha));
  });
  if (foreign.length === 0) return true;
  const { choice } = await round.ask(
    'A review snapshot lies beneath commits that were made during the cycle. Removing it rewrites them.',
    {
      fold: 'Fold it into the commit after it (the reflog keeps the old ones)',
      keep: 'Leave the history as it is',
    },
    { kind: 'buried-snapshot', detail: foreign.map(commitLine).join('\n') },
  );
  return choice === 'fold';
}

/** The first change after a gate may be an accident, so only a second one is a question. */
async function askIfUnsettled({ cycle, round }: OpenRound, paths: string[]): Promise<void> {
  if (cycle.judged.filter(({ gate }) => gate.passed).length < 2) return;
  const detail = 'Stop whatever writes them, or add them to .gitignore. Then the work is reviewed again.';
  const text = `Files keep changing after the gate: ${prose.listed(paths)}.`;
  await round.ask(text, { retry: 'Try again' }, { kind: 'unsettled', detail });
}

/** Turns a refused commit into a failed round, so that the worker gets the refusal as it gets any red check. */
function withRedCheck(judged: JudgedRound, check: CheckResult): JudgedRound {
  const { candidate, gate } = judged;
  return {
    ...judged,
    candidate: { ...candidate, checks: [...candidate.checks, { ...check, advisory: false }] },
    gate: { ...gate, passed: false, override: null },
  };
}

/** The next task's document is gone if the operator had a stray write of the closing turn undone. */
function handoverOf({ artifact, message }: Reply<'close'>, folder: string): Cycle['handover'] {
  return { task: artifact && !artifactFault(folder, artifact) ? artifact : undefined, message };
}

function isWork({ settings }: Cycle): (path: string) => boolean {
  const isReviewDocument = repo.anyOf(reviewDocuments(settings.docs));
  return (path) => !isReviewDocument(path);
}

/** The subject of the work's commit, where the reviewer gives none. */
function subjectOf({ cycle: { number, handover }, round: { task } }: OpenRound): string {
  if (handover.task) return `Carry out ${handover.task}`;
  return number > 1 || task === UNTOLD_TASK ? `Close cycle ${number}` : repo.subjectLine(task);
}
