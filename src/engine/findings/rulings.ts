import type { Execution } from '../scope/execution.ts';
import { iterationRecord, pathsOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { ReviewOptions } from '../turn/job.ts';
import type { RecordedFinding, Ruling, Seat, Shown } from '../vocabulary.ts';
import { isProved, type LedgerEntry } from './hearing.ts';
import { openBlockers } from './ledger.ts';
import type { Subject } from './subject.ts';

/** An open blocker, as it is put to a reviewer. */
export type Referral = LedgerEntry & Shown;

/**
 * The blockers that a reviewer is to rule on. The judges of one candidate do not see each other's, so that each
 * judges alone. Only one who is called to settle a dispute does.
 */
export async function referralsFor(
  { state, ports }: Execution,
  seat: Seat,
  subject: Subject,
  { rulesOn = () => true, overrules, part }: Pick<ReviewOptions, 'rulesOn' | 'overrules' | 'part'>,
): Promise<Referral[]> {
  if (seat.part !== 'reviewer') return [];
  const { secondOpinions, candidate } = iterationRecord(state, state.iteration);
  const settlesDisputes = overrules || secondOpinions.some(({ role }) => role === seat.role);
  const hasReviewed = state.turns.some(
    (turn) =>
      turn.subject === subject &&
      turn.role === seat.role &&
      turn.review &&
      turn.review.part?.number === part?.number,
  );
  const current = openBlockers(state, subject).filter(
    ({ holders }) => settlesDisputes || (hasReviewed && holders.includes(seat.role)),
  );
  const blockers = new Map(
    [...openBlockers(state, subject, subject), ...current].map((entry) => [entry.finding.id, entry]),
  );

  const forOperator = candidate?.evidence?.findings.filter(({ needsOperator }) => needsOperator) ?? [];
  // A finding goes with the part that has its file, and else with the first.
  const isElsewhere = ({ file = '' }: RecordedFinding): boolean =>
    part !== undefined &&
    !part.files.includes(file) &&
    (part.number > 1 || Boolean(candidate?.files.some(({ path, added }) => path === file && added !== null)));

  const changes = new Map<string, Set<string>>();
  const referrals: Referral[] = [];
  for (const entry of blockers.values()) {
    if (!entry.holders.some(rulesOn) || isProved(entry) || isElsewhere(entry.finding)) continue;
    if (forOperator.some(({ id }) => id === entry.finding.id)) continue;
    const { tree } = entry.subject;
    const changed = changes.get(tree) ?? new Set(pathsOf(await ports.workspace.changes(tree, subject.tree)));
    changes.set(tree, changed);
    const { id, file, unverified } = entry.finding;
    const isInFiles = file === undefined || unverified !== null ? changed.size > 0 : changed.has(file);
    const isTouched = isInFiles || (subject.isText && subject !== entry.subject);
    // A reviewer that has been shown how its proof failed withdraws the finding by leaving it out.
    const hasFailed = entry.proof?.role === seat.role && entry.subject === subject;
    referrals.push({ ...entry, id, isTouched: isTouched || hasFailed });
  }
  return referrals;
}

/** As `ENBANC_FINDINGS_FILE` and external clients have it. */
export function referralJson({ finding, raisedBy }: LedgerEntry): object {
  const { id, text, file = null, line = null } = finding;
  return { id, text, file, line, raised_by: raisedBy };
}

/** One ruling for each finding that was ruled on. Of two that differ, the one that upholds it counts. */
export function matchRulings(
  state: RunState,
  shown: Shown[],
  written: Ruling[],
): { rulings: Ruling[]; problem: string | null } {
  const rulings = new Map<string, Ruling>();
  for (const ruling of written) {
    const name = ruling.id.replaceAll(/^[\s[`*]+|[\s\]`*]+$/g, '');
    const id = shown.find((each) => each.id.toLowerCase() === name.toLowerCase())?.id;
    if (id === undefined && ruling.stands && !state.waivers.has(name)) {
      const problem = `The reply upholds "${name}", which is no finding that you were shown. Raise it as a finding, or leave it out.`;
      return { rulings: [], problem };
    }
    if (id !== undefined && !rulings.get(id)?.stands) rulings.set(id, { ...ruling, id });
  }
  return { rulings: [...rulings.values()], problem: null };
}
