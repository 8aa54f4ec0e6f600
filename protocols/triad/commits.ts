import { type Candidate, type ChangedFile, type CheckResult, repo, type StepWorld, unstable } from 'enbanc';
import type { Cycle, Round } from './cycle.ts';
import { reviewDocuments } from './documents.ts';
import { commitsSince, isSnapshot } from './history.ts';
import type { Reply } from './replies.ts';
import { UNTOLD_TASK } from './settings.ts';

/** Makes the review snapshot, unless the reviewer is a client, which makes its own. Returns the cycle's changes. */
export function commitSnapshot(round: Round, { tree }: Candidate): Promise<ChangedFile[]> {
  const { cycle, iteration, documents } = round;
  return cycle.run.step(`${iteration.number}/snapshot`, async (world) => {
    if (world.seat('reviewer').agent !== unstable.EXTERNAL_AGENT) {
      const { commit } = await world.commit({
        message: `wip: review snapshot ${documents.stamp}`,
        id: commitId(round, `snapshot-${tree.slice(0, 12)}`),
        includes: isWork(cycle),
        isInterim: true,
      });
      world.keep('triad/snapshot', commit ?? (await world.position()).head);
    }
    return world.changes(cycle.start.tree, tree);
  });
}

/** Returns what refused the commits, if anything did. After a client that has committed everything, it only checks. */
export async function commitWork(
  world: StepWorld,
  round: Round,
  report: Reply<'close'>,
  { closing, passed }: { closing: string[]; passed: Candidate },
): Promise<CheckResult | null> {
  const { cycle } = round;
  const commits = await commitsSince(world.root, cycle.start.head);
  const oldestOnTop = commits[commits.findLastIndex((commit) => !isSnapshot(commit)) + 1];
  const includes = isWork(cycle);
  const work = await world.commit({
    message: report.commit_message?.trim() || subjectOf(cycle),
    id: commitId(round, 'work'),
    includes: (path) => includes(path) && !closing.includes(path),
    parent: oldestOnTop?.parent,
  });
  if (work.refusal) return work.refusal;
  const plan = await world.commit({
    message: 'Update the plan, and write down the next task',
    id: commitId(round, 'plan'),
    includes: (path) => closing.includes(path),
  });
  return plan.refusal ?? world.checkCommitted(passed, { id: commitId(round, 'checked') });
}

function isWork({ settings }: Cycle): (path: string) => boolean {
  const isReviewDocument = repo.anyOf(reviewDocuments(settings.docs));
  return (path) => !isReviewDocument(path);
}

function subjectOf({ run, number, handover }: Cycle): string {
  if (handover.task) return `Carry out ${handover.task}`;
  if (number > 1 || run.task === UNTOLD_TASK) return `Close cycle ${number}`;
  return repo.subjectLine(run.task);
}

/** An iteration's number is never used again, even after a reset. */
function commitId({ cycle, iteration }: Round, name: string): string {
  return `${cycle.run.id}/${iteration.number}/${name}`;
}
