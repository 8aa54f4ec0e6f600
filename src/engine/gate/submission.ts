import type { CheckStanding } from '../evidence-vocabulary.ts';
import { openBlockers } from '../findings/ledger.ts';
import { rerunProofs } from '../findings/proofs.ts';
import { subjectOf } from '../findings/subject.ts';
import type { Execution } from '../scope/execution.ts';
import { checkOutput } from '../state/queries.ts';
import type { SideWorktree, Submission } from '../vocabulary.ts';
import { underStandings } from './baseline.ts';

/** A commit against another, or a fork's files against its start. `label` is what screens call it. */
export type Offer =
  | { label: string; commit: string; base: string }
  | { label: string; worktree: SideWorktree; standings: CheckStanding[] };

/** Makes a part of the work ready for review, without touching the checkout. */
export async function submit(execution: Execution, key: string, offer: Offer): Promise<Submission> {
  const finished = execution.finished<Submission>(key);
  if (finished) return finished.result;

  return execution.effect(async () => {
    const { state } = execution;
    const { workspace } = execution.ports;
    const inFork = 'worktree' in offer;
    // Before the checks, so that what they leave behind is no part of the work.
    const snapshot = inFork
      ? await workspace.worktrees.filesIn(offer.worktree).snapshot(`worktree-${offer.worktree.name}`)
      : await workspace.snapshotOf(offer.commit);
    const base = await workspace.snapshotOf(inFork ? offer.worktree.startCommit : offer.base);
    const isChecked = inFork && offer.standings.length > 0;
    const submission: Submission = {
      key,
      label: offer.label,
      ...snapshot,
      base,
      isApart: inFork || undefined,
      position: await workspace.position(),
      iteration: state.iteration,
      files: await workspace.changes(base.tree, snapshot.tree),
      checks: isChecked
        ? underStandings(await workspace.runChecks(execution.signal, offer.worktree), offer.standings)
        : [],
      rewritten: checkOutput(state),
      tampering: await workspace.tampering(base.tree, snapshot.tree),
      warnings: [],
      empty: snapshot.tree === base.tree,
    };
    const place = { tree: snapshot.tree, iteration: state.iteration, submission: key };
    submission.checks.push(...(await rerunProofs(execution, subjectOf(submission), place)));
    execution.record({ type: 'submission.examined', submission });
    return submission;
  });
}

/** The operator has accepted a part over its open blockers. */
export async function waiveSubmission(
  execution: Execution,
  key: string,
  submission: Submission,
): Promise<void> {
  if (execution.finished(key)) return;
  await execution.catchUp();
  const waivers = openBlockers(execution.state, subjectOf(submission)).map(
    ({ finding }) => ({ type: 'operator.waived', id: finding.id, reason: 'accepted as it is' }) as const,
  );
  execution.record(...waivers, { type: 'step.finished', key, result: null });
}
