import { listed } from '../../base/quantities.ts';
import { verifyCitation } from '../findings/citations.ts';
import { placeOf } from '../findings/ledger.ts';
import type { Execution } from '../scope/execution.ts';
import type { Candidate, Citation, Failure, Seat } from '../vocabulary.ts';

/** Git's names for the tree with no files, under SHA-1 and SHA-256. There is nothing in it to cite. */
const EMPTY_TREES = [
  '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
];

interface Hearing {
  seat: Seat;
  cwd: string;
  candidate: Candidate;
}

/** A review of files that the reviewer changed is not a review of the candidate. */
export async function alteration(
  { ports }: Execution,
  { seat, candidate }: Hearing,
): Promise<Failure | null> {
  const altered = await ports.workspace.alterations(seat, candidate);
  const paths = altered.filter((path) => !candidate.rewritten.includes(path));
  if (paths.length === 0) return null;
  const message = `The review is void, because it changed or removed files under review: ${listed(paths)}.`;
  return { kind: 'altered-candidate', message, lastLines: [] };
}

export async function ungrounded(
  { state, ports }: Execution,
  { cwd, candidate }: Hearing,
  citations: Citation[],
): Promise<Failure | null> {
  if (EMPTY_TREES.includes(candidate.tree)) return null;
  const standpoint = { cwd, subfolder: state.plan.repository.subfolder };
  const misses: string[] = [];
  for (const citation of citations) {
    const { file, unverified } = await verifyCitation(citation, candidate, standpoint, ports.workspace);
    if (file !== undefined && unverified === null) return null;
    misses.push(`${placeOf(citation)} (${unverified ?? 'no file'})`);
  }
  const found = misses.length > 0 ? `: ${listed(misses)}` : '';
  const message = `The review has no valid citation${found}. Open the files, and cite a file and line that you read.`;
  return { kind: 'invalid-result', message, lastLines: [] };
}
