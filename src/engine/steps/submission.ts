import type { Pass } from '../pass.ts';
import { checkOutput, ownKey } from '../queries.ts';
import type { Submission } from '../vocabulary.ts';
import { type CheckStanding, underStandings } from './baseline.ts';

export interface Offer {
  /** What screens call it, such as a task's id. */
  label: string;
  commit: string;
  /** The commit that it is compared with. */
  base: string;
  /** Whether the checks run on it, in a copy. */
  checked: boolean;
}

/** Makes a commit ready for review, without touching the checkout. */
export async function submit(
  pass: Pass,
  name: string,
  { label, commit, base: baseCommit, checked }: Offer,
  standings: CheckStanding[],
): Promise<Submission> {
  const key = ownKey(name);
  const finished = pass.finished<Submission>(key);
  if (finished) return finished.result;
  return pass.effect(async () => {
    const { state } = pass;
    const { workspace } = pass.ports;
    const snapshot = await workspace.snapshotOf(commit);
    const base = await workspace.snapshotOf(baseCommit);
    const results =
      checked && standings.length > 0 ? await workspace.checkInCopy(snapshot, base, pass.signal) : null;
    const submission: Submission = {
      key,
      label,
      ...snapshot,
      base,
      position: await workspace.position(),
      iteration: state.iteration,
      files: await workspace.changes(base.tree, snapshot.tree),
      checks: underStandings(results?.checks ?? [], standings),
      rewritten: [...new Set([...checkOutput(state), ...(results?.rewritten ?? [])])],
      tampering: await workspace.tampering(base.tree, snapshot.tree),
      warnings: [],
      empty: snapshot.tree === base.tree,
    };
    pass.record({ type: 'submission.examined', submission });
    return submission;
  });
}
