import type { LedgerEntry } from '../../engine/findings/hearing.ts';
import { placeOf } from '../../engine/findings/ledger.ts';
import { proofStanding } from '../../engine/gate/evidence-lines.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { RecordedFinding } from '../../engine/vocabulary.ts';

export interface Place {
  /** From the repository's root. */
  file: string | null;
  line: number | null;
}

/** Where a finding may be pinned: nowhere, unless its place was found in the candidate. */
export function verifiedPlace({ file, line, unverified }: RecordedFinding): Place {
  if (!file || unverified !== null) return { file: null, line: null };
  return { file, line: line !== undefined && Number.isInteger(line) && line > 0 ? line : null };
}

/** Its text, and the place that it cites if that could not be found. */
export function claimOf(finding: RecordedFinding): string {
  const text = finding.text.trim() || 'No reason was given.';
  return finding.unverified ? `${text} (It cites ${placeOf(finding)}: ${finding.unverified}.)` : text;
}

/** `Blocking finding f-1a2b, raised by critic` */
export function headingOf({ finding, raisedBy }: LedgerEntry): string {
  const raisers = raisedBy.length > 0 ? `, raised by ${raisedBy.join(', ')}` : '';
  return `${finding.blocking ? 'Blocking' : 'Minor'} finding ${finding.id}${raisers}`;
}

/** How a proof went when it was offered, and then on the latest work. */
export function proofHistory({ first, latest }: NonNullable<LedgerEntry['proof']>): string {
  return [...new Set([first, latest])].map(proofStanding).join(', and ');
}

/** Why a finding whose status is `waived` may stay. */
export function waiverOf({ waivers }: RunState, { id }: RecordedFinding): string {
  const waiver = waivers.get(id);
  if (!waiver) return 'Allowed at the gate';
  return `Waived${waiver.isFalse ? ' as untrue' : ''}: ${waiver.reason}`;
}
