import { listed } from '../../base/quantities.ts';
import type { CheckStanding } from '../evidence-vocabulary.ts';
import { openBlockers } from '../findings/ledger.ts';
import { rerunProofs } from '../findings/proofs.ts';
import { subjectOf } from '../findings/subject.ts';
import { CONFLICT_SIDES, type KeptFile, type WorkspacePort } from '../ports.ts';
import type { Execution } from '../scope/execution.ts';
import { checkOutput, isCheckOutput } from '../state/queries.ts';
import { taskAt } from '../state/tasks.ts';
import { waitForSlot } from '../tasks/slot.ts';
import type { SideWorktree, Snapshot, Submission } from '../vocabulary.ts';
import { underStandings } from './baseline.ts';
import { checkUntilSettled } from './checks.ts';
import { checkDelivery } from './delivery.ts';
import { findDisputes } from './disputes.ts';
import { checkEvidence } from './evidence.ts';
import { earlierCandidates } from './history.ts';

/** A commit against another. `label` is what screens call it. */
export interface CommitOffer {
  label: string;
  commit: string;
  base: string;
}

/** A fork's files against its start. */
export interface ForkOffer {
  label: string;
  worktree: SideWorktree;
  /** The checks to run. */
  standings: CheckStanding[];
  isDesign?: boolean;
  /** The paths that a merge has left in conflict. */
  conflicts: string[];
  kept: KeptFile | null;
}

/** Makes a part of the work ready for review, without touching the checkout. */
export async function submit(
  execution: Execution,
  key: string,
  offer: CommitOffer | ForkOffer,
): Promise<Submission> {
  const finished = execution.finished<Submission>(key);
  if (finished) return finished.result;

  await waitForSlot(execution, key);
  return execution.effect(async () => {
    const submission = await ('worktree' in offer
      ? examineFork(execution, key, offer)
      : examineCommit(execution, key, offer));
    execution.record({ type: 'submission.examined', submission });
    return submission;
  });
}

async function examineCommit(execution: Execution, key: string, offer: CommitOffer): Promise<Submission> {
  const { state } = execution;
  const { workspace } = execution.ports;
  const [snapshot, base] = [await workspace.snapshotOf(offer.commit), await workspace.snapshotOf(offer.base)];
  const part = await describePart(execution, key, offer.label, snapshot, base);
  const place = { tree: part.tree, iteration: state.iteration, submission: key };
  return {
    ...part,
    tampering: await workspace.tampering(base.tree, part.tree),
    checks: await rerunProofs(execution, subjectOf(part), place),
  };
}

/** A fork's work faces the same checks and evidence as the checkout's. */
async function examineFork(execution: Execution, key: string, offer: ForkOffer): Promise<Submission> {
  const { state } = execution;
  const { workspace } = execution.ports;
  const { label, worktree, standings, isDesign, kept } = offer;
  const task = taskAt(state, key);
  execution.record({ type: 'submission.started', key });
  if (kept) await workspace.worktrees.rewrite(worktree, kept);

  const known =
    earlierCandidates(state, { iteration: state.iteration, worktree }).at(-1)?.rewritten ??
    checkOutput(state);
  const folder = workspace.inFork(worktree);
  const name = `worktree-${worktree.name}`;
  const { snapshot, results, generated } =
    standings.length > 0
      ? await checkUntilSettled(execution, folder, name, known)
      : { snapshot: await folder.snapshot(name), results: [], generated: known };
  const base = await workspace.snapshotOf(worktree.startCommit);
  const part = {
    ...(await describePart(execution, key, label, snapshot, base)),
    isApart: true,
    isDesign,
    worktree,
    rewritten: generated,
  };
  part.empty = part.files.every(({ path }) => isCheckOutput(part, path));
  if (isDesign) return { ...part, tampering: await workspace.tampering(base.tree, part.tree) };

  const proofs = await rerunProofs(execution, subjectOf(part), { ...part, submission: key });
  const markers = await leftoverMarkers(workspace, part.tree, offer.conflicts);
  const checked = { ...part, checks: [...underStandings(results, standings), ...proofs, ...markers] };
  const delivered = { ...checked, ...(await checkDelivery(execution, checked)) };
  return {
    ...delivered,
    ...(await checkEvidence(execution, delivered, base.tree, false)),
    disputes: task && findDisputes(state, checked),
  };
}

async function describePart(
  { state, ports: { workspace } }: Execution,
  key: string,
  label: string,
  snapshot: Snapshot,
  base: Snapshot,
): Promise<Submission> {
  return {
    key,
    label,
    ...snapshot,
    base,
    position: await workspace.position(),
    iteration: state.iteration,
    files: await workspace.changes(base.tree, snapshot.tree),
    checks: [],
    rewritten: checkOutput(state),
    tampering: [],
    warnings: [],
    empty: snapshot.tree === base.tree,
  };
}

/** No test need notice the markers of a conflict, in a document for one. So they count as a red check. */
async function leftoverMarkers(
  workspace: WorkspacePort,
  tree: string,
  conflicts: string[],
): Promise<Submission['checks']> {
  const texts = conflicts.length > 0 ? await workspace.readFiles(tree, conflicts) : [];
  const marker = new RegExp(`^(<{7} ${CONFLICT_SIDES.ours}|>{7} ${CONFLICT_SIDES.theirs})\\r?$`, 'm');
  const paths = [...texts].flatMap(([path, text]) => (marker.test(text) ? path : []));
  if (paths.length === 0) return [];
  const ending = `conflict markers are left in ${listed(paths)}`;
  return [
    {
      command: 'merge',
      passed: false,
      advisory: false,
      ending,
      durationMs: 0,
      output: paths.join('\n'),
      log: '',
    },
  ];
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
