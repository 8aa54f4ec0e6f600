import { counted } from '../../base/quantities.ts';
import type { Evidence, ProofResult } from '../evidence-vocabulary.ts';
import type { Candidate } from '../vocabulary.ts';

/** What the runs of a candidate's tests showed, in a few lines for screens, reports and reviewers. */
export function evidenceLines({ evidence }: Pick<Candidate, 'evidence'>): string[] {
  if (!evidence || evidence.counts.length === 0) return [];
  const { counts, oldTests, newTests } = evidence;
  const total = (side: 'before' | 'after'): number | null => {
    const known = counts.flatMap((count) => count[side] ?? []);
    return known.length === 0 ? null : known.reduce((sum, count) => sum + count);
  };
  const [before, after] = [total('before'), total('after')];
  const ran =
    before === null && after === null
      ? 'not counted'
      : `${before ?? 'not counted'} before, ${after ?? 'not counted'} after`;
  return [
    `tests run: ${ran}`,
    ...(oldTests.length > 0 ? [`old tests on new code: ${outcomeOf(oldTests)}`] : []),
    ...(newTests.length > 0 ? [`new tests on old code: ${outcomeOf(newTests)}`] : []),
  ];
}

/** How a run of a proof went: when it was offered, or on later work. */
export function proofStanding({
  offered,
  outcome,
  isGreen,
  ending,
}: ProofResult & { offered?: unknown }): string {
  if (!offered && isGreen) return 'now green';
  const words = !offered && outcome !== 'could-not-run' ? 'still red' : outcome.replaceAll('-', ' ');
  return `${words} (${ending})`;
}

function outcomeOf(runs: Evidence['oldTests']): string {
  if (runs.every(({ passed }) => passed)) return 'none fails';
  const failures = runs.reduce((sum, { tests }) => sum + (tests?.failures ?? 0), 0);
  return failures > 0 ? counted(failures, 'failure') : 'red';
}
