import { type Candidate, type CheckResult, prose, type StepWorld, unstable } from 'enbanc';
import { commitWork } from './commits.ts';
import type { Cycle, Hearing, Round } from './cycle.ts';
import { artifactFault, closerMayWrite } from './documents.ts';
import { commitLine, commitsSince, dropSnapshots, fromFirstSnapshot, isSnapshot } from './history.ts';
import * as turns from './turns.ts';

export interface Closed {
  handover: Cycle['handover'];
  /** One line for each of the cycle's commits. */
  commits: string[];
  end: Cycle['start'];
}

/**
 * Has the reviewer close, and sees to it that the branch then holds what passed the gate and no snapshot.
 * Null when other files have changed since the gate, so that the work is reviewed again, or when the commit is
 * refused, so that it goes back to the worker.
 */
export async function close(round: Round, hearing: Hearing): Promise<Closed | null> {
  const { cycle, iteration } = round;
  const before = await cycle.run.step(`${iteration.number}/before-close`, (world) => world.position());
  const report = await turns.close(round, hearing);
  const { unreviewed, tree, refusal } = await cycle.run.step(`${iteration.number}/commits`, async (world) => {
    const changes = await changesSinceGate(world, cycle, hearing.candidate);
    if (changes.unreviewed.length > 0) return { ...changes, refusal: null };
    const refusal = await commitWork(world, round, report, {
      closing: changes.closing,
      passed: hearing.candidate,
    });
    // A file may have been saved while git was at work.
    return { ...(await changesSinceGate(world, cycle, hearing.candidate)), refusal };
  });
  if (refusal) {
    cycle.hearings.splice(-1, 1, withRedCheck(hearing, refusal));
    return null;
  }
  if (unreviewed.length > 0) {
    await askIfUnsettled(round, unreviewed);
    return null;
  }

  const folds = await mayFold(round, before.head);
  return cycle.run.step(`${iteration.number}/closed`, async (world) => {
    if (folds) await dropSnapshots(world.root, cycle.start.head);
    world.keep('triad/snapshot', null);
    const commits = await commitsSince(world.root, cycle.start.head);
    // Undoing a stray write takes the turn's documents with it.
    const nextTask =
      report.artifact && !artifactFault(world.folder, report.artifact) ? report.artifact : undefined;
    return {
      handover: { task: nextTask, message: report.message },
      commits: commits.map(commitLine),
      end: { head: (await world.position()).head, tree },
    };
  });
}

/** `closing` is what the reviewer may write in closing, and `unreviewed` the rest. */
async function changesSinceGate(
  world: StepWorld,
  cycle: Cycle,
  passed: Candidate,
): Promise<{ tree: string; closing: string[]; unreviewed: string[] }> {
  const tree = await world.currentTree();
  const changed = await world.changedSince(passed);
  const closing = changed.filter(closerMayWrite(cycle.settings.docs));
  const unreviewed = changed.filter((path) => !closing.includes(path));
  if (unreviewed.length > 0) {
    world.warn(
      `${prose.listed(unreviewed)} changed after the gate of cycle ${cycle.number}, and needed a new review.`,
    );
  }
  return { tree, closing, unreviewed };
}

/** Commits that a client made in closing are rewritten without a question. Anyone else's are not. */
async function mayFold({ cycle, iteration }: Round, headBeforeClose: string | null): Promise<boolean> {
  const { run, start } = cycle;
  const foreign = await run.step(`${iteration.number}/foreign-commits`, async ({ root, seat }) => {
    const isClient = seat('reviewer').agent === unstable.EXTERNAL_AGENT;
    const own = isClient ? await commitsSince(root, headBeforeClose) : [];
    const buried = fromFirstSnapshot(await commitsSince(root, start.head));
    return buried.filter((commit) => !isSnapshot(commit) && !own.some(({ sha }) => sha === commit.sha));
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

/** The first change after a gate may be an accident, so only a second one is a question. */
async function askIfUnsettled({ cycle, iteration }: Round, paths: string[]): Promise<void> {
  if (cycle.hearings.filter(({ gate }) => gate.passed).length < 2) return;
  await cycle.run.ask(`${iteration.number}/unsettled`, {
    kind: 'unsettled',
    text: `Files keep changing after the gate: ${prose.listed(paths)}.`,
    detail: 'Stop whatever writes them, or add them to .gitignore. Then the work is reviewed again.',
    choices: [CHOICES.retry],
  });
}

/** The worker then gets it as any other check that is red. */
function withRedCheck(hearing: Hearing, check: CheckResult): Hearing {
  const { candidate, gate } = hearing;
  return {
    ...hearing,
    candidate: { ...candidate, checks: [...candidate.checks, { ...check, advisory: false }] },
    gate: { ...gate, passed: false, override: null },
  };
}
