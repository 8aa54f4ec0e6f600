import { listed } from '../../engine/quantities.ts';
import { CHOICES } from '../../engine/questions.ts';
import { EXTERNAL_AGENT } from '../../engine/venue.ts';
import type { Candidate, ChangedFile } from '../../engine/vocabulary.ts';
import type { World } from '../../engine/world.ts';
import { commitPaths } from '../../workspace/commits.ts';
import { anyOf } from '../../workspace/paths.ts';
import type { Cycle, Hearing, Round } from './cycle.ts';
import { closerMayWrite, reviewDocuments } from './documents.ts';
import { commitLine, commitsBetween, dropSnapshots, fromFirstSnapshot, isSnapshot } from './history.ts';
import type { Reply } from './replies.ts';
import * as turns from './turns.ts';

const SUBJECT_LENGTH = 72;

export interface Closed {
  report: Reply<'close'>;
  /** One line for each of the cycle's commits. */
  commits: string[];
  end: Cycle['start'];
}

/** Makes the review snapshot, unless the reviewer is a client, which makes its own. Returns the cycle's changes. */
export function commitSnapshot(round: Round, { tree }: Candidate): Promise<ChangedFile[]> {
  const { cycle, iteration, documents } = round;
  return cycle.run.step(`${iteration.number}/snapshot`, async (world) => {
    if (world.seat('reviewer').agent !== EXTERNAL_AGENT) {
      const commit = await commitPaths(world.root, {
        message: `wip: review snapshot ${documents.stamp}`,
        id: commitId(round, `snapshot-${tree.slice(0, 12)}`),
        includes: isWork(cycle),
      });
      world.keep('triad/snapshot', commit ?? (await world.position()).head);
    }
    return world.changes(cycle.start.tree, tree);
  });
}

/**
 * Has the reviewer close, and sees to it that the branch then holds what passed the gate and no snapshot.
 * Null when other files have changed since the gate: then nothing is committed, and the work is reviewed again.
 */
export async function close(round: Round, hearing: Hearing): Promise<Closed | null> {
  const { cycle, iteration } = round;
  const report = await turns.close(round, hearing);
  const { unreviewed, tree } = await cycle.run.step(`${iteration.number}/commits`, async (world) => {
    const before = await changesSinceGate(world, cycle, hearing.candidate);
    if (before.unreviewed.length > 0) return before;
    await commitWork(world, round, report, before.closing);
    // A file may have been saved while git was at work.
    return changesSinceGate(world, cycle, hearing.candidate);
  });
  if (unreviewed.length > 0) {
    await askIfUnsettled(round, unreviewed);
    return null;
  }

  const folds = await mayFold(round, hearing.candidate);
  return cycle.run.step(`${iteration.number}/closed`, async (world) => {
    if (folds) await dropSnapshots(world.root, cycle.start.head);
    world.keep('triad/snapshot', null);
    const commits = await commitsBetween(world.root, cycle.start.head);
    return { report, commits: commits.map(commitLine), end: { head: (await world.position()).head, tree } };
  });
}

/** `closing` is what the reviewer may write in closing, and `unreviewed` the rest. */
async function changesSinceGate(
  world: World,
  cycle: Cycle,
  passed: Candidate,
): Promise<{ tree: string; closing: string[]; unreviewed: string[] }> {
  const tree = await world.currentTree();
  const changed = (await world.changes(passed.tree, tree)).flatMap(({ path, renamedFrom }) =>
    renamedFrom ? [renamedFrom, path] : path,
  );
  const closing = changed.filter(closerMayWrite(cycle.settings.docs));
  const unreviewed = changed.filter((path) => !closing.includes(path) && !isCheckOutput(passed, path));
  if (unreviewed.length > 0) {
    world.warn(
      `${listed(unreviewed)} changed after the gate of cycle ${cycle.number}, and needed a new review.`,
    );
  }
  return { tree, closing, unreviewed };
}

/** After a client that has committed everything, there is nothing left for this to do. */
async function commitWork(
  world: World,
  round: Round,
  report: Reply<'close'>,
  closing: string[],
): Promise<void> {
  const { cycle } = round;
  const commits = await commitsBetween(world.root, cycle.start.head);
  const oldestOnTop = commits[commits.findLastIndex((commit) => !isSnapshot(commit)) + 1];
  const includes = isWork(cycle);
  await commitPaths(world.root, {
    message: report.commit_message?.trim() || subjectOf(cycle),
    id: commitId(round, 'work'),
    includes: (path) => includes(path) && !closing.includes(path),
    parent: oldestOnTop?.parent,
  });
  await commitPaths(world.root, {
    message: 'Update the plan, and write down the next task',
    id: commitId(round, 'plan'),
    includes: (path) => closing.includes(path),
  });
}

/** Commits that the reviewer made in closing are rewritten without a question. Anyone else's are not. */
async function mayFold({ cycle, iteration }: Round, { position }: Candidate): Promise<boolean> {
  const { run, start } = cycle;
  const foreign = await run.step(`${iteration.number}/foreign-commits`, async ({ root }) => {
    const earlier = position.head ? await commitsBetween(root, start.head, position.head) : [];
    const buried = fromFirstSnapshot(await commitsBetween(root, start.head));
    return buried.filter((commit) => !isSnapshot(commit) && earlier.some(({ sha }) => sha === commit.sha));
  });
  if (foreign.length === 0) return true;
  const { choice } = await run.ask(`${iteration.number}/buried-snapshot`, {
    kind: 'buried-snapshot',
    text: 'A review snapshot lies beneath commits that were made during the cycle. Removing it rewrites them.',
    detail: foreign.map(commitLine).join('\n'),
    choices: [
      { id: 'fold', label: 'Fold it into the commit after it (the reflog keeps the old ones)' },
      { id: 'keep', label: 'Leave the history as it is' },
    ],
  });
  return choice === 'fold';
}

/** Once is an accident. */
async function askIfUnsettled({ cycle, iteration }: Round, paths: string[]): Promise<void> {
  if (cycle.hearings.filter(({ gate }) => gate.passed).length < 2) return;
  await cycle.run.ask(`${iteration.number}/unsettled`, {
    kind: 'unsettled',
    text: `Files keep changing after the gate: ${listed(paths)}.`,
    detail: 'Stop whatever writes them, or add them to .gitignore. Then the work is reviewed again.',
    choices: [CHOICES.retry],
  });
}

/** A file that the checks made, as opposed to a source file that they reformat. */
function isCheckOutput({ rewritten, files }: Candidate, path: string): boolean {
  return rewritten.includes(path) && files.some((file) => file.path === path && file.status === 'added');
}

function isWork({ settings }: Cycle): (path: string) => boolean {
  const isReviewDocument = anyOf(reviewDocuments(settings.docs));
  return (path) => !isReviewDocument(path);
}

function subjectOf({ run, number, handover }: Cycle): string {
  if (number > 1) return handover.task ? `Carry out ${handover.task}` : `Close cycle ${number}`;
  return run.task.split('\n', 1).join('').slice(0, SUBJECT_LENGTH);
}

/** An iteration's number is never used again, even after a reset. */
function commitId({ cycle, iteration }: Round, name: string): string {
  return `${cycle.run.id}/${iteration.number}/${name}`;
}
