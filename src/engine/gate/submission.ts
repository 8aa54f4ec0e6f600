import { openBlockers } from '../findings/ledger.ts';
import { subjectOf } from '../findings/subject.ts';
import type { Execution } from '../scope/execution.ts';
import { checkOutput, ownKey } from '../state/queries.ts';
import type { Submission } from '../vocabulary.ts';

export interface Offer {
  /** What screens call it, such as a task's id. */
  label: string;
  commit: string;
  /** The commit that it is compared with. */
  base: string;
}

/** Makes a commit ready for review, without touching the checkout. It is a part of the work, so the checks wait for the whole. */
export async function submit(
  execution: Execution,
  name: string,
  { label, commit, base: baseCommit }: Offer,
): Promise<Submission> {
  const key = ownKey(name);
  const finished = execution.finished<Submission>(key);
  if (finished) return finished.result;
  return execution.effect(async () => {
    const { state } = execution;
    const { workspace } = execution.ports;
    const snapshot = await workspace.snapshotOf(commit);
    const base = await workspace.snapshotOf(baseCommit);
    const submission: Submission = {
      key,
      label,
      ...snapshot,
      base,
      position: await workspace.position(),
      iteration: state.iteration,
      files: await workspace.changes(base.tree, snapshot.tree),
      checks: [],
      rewritten: checkOutput(state),
      tampering: await workspace.tampering(base.tree, snapshot.tree),
      warnings: [],
      empty: snapshot.tree === base.tree,
    };
    execution.record({ type: 'submission.examined', submission });
    return submission;
  });
}

export function waiveSubmission(execution: Execution, name: string, label: string, reason: string): void {
  const { state } = execution;
  const key = ownKey(name);
  const submission = [...state.submissions.values()].findLast((each) => each.label === label);
  if (execution.finished(key) || !submission) return;
  const waivers = openBlockers(state, subjectOf(submission)).map(
    ({ finding }) => ({ type: 'operator.waived', id: finding.id, reason }) as const,
  );
  execution.record(...waivers, { type: 'step.finished', key, result: null });
}
