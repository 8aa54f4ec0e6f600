import { type GateInput, type Tally, takeTally } from './tally.ts';

export type BlockReason =
  'low_score' | 'criterion_floor' | 'dissent_unresolved' | 'meta_override' | 'bias_detected';

export interface GateResult {
  aggregated: number;
  dissent: number;
  passed: boolean;
  reason: BlockReason | null;
  /** Every block names the first violated floor, whatever its reason. */
  failed_criterion: string | null;
}

export function decideGate(input: GateInput): GateResult {
  const tally = takeTally(input);
  const reason = blockReason(tally);
  return {
    aggregated: tally.aggregated,
    dissent: tally.dissent,
    passed: reason === null,
    reason,
    failed_criterion: tally.breach?.criterion.name ?? null,
  };
}

/** The first rule that matches decides. Null is a pass. */
export function blockReason(tally: Tally): BlockReason | null {
  const rejected = tally.recommendation === 'reject';
  const dissentAnswered = rejected || tally.recommendation === 'accept';

  if (metaAccepts(tally)) return reasonDespiteAcceptance(tally);
  if (rejected && tally.rubric.gate_policy === 'meta_override') return 'meta_override';
  if (rejected && tally.biasDetected) return 'bias_detected';
  if (!tally.dissentMet && !dissentAnswered) return 'dissent_unresolved';
  if (!tally.scoreMet) return 'low_score';
  if (tally.approvals < tally.approvalsNeeded) return rejected ? 'meta_override' : 'dissent_unresolved';
  if (tally.breach) return 'criterion_floor';
  // Without this, a rejection would settle the dissent in favour of the work that it rejects.
  if (rejected && !tally.dissentMet) return 'meta_override';
  return null;
}

/** The policy gives the meta-judge the last word, and that word is `accept`. */
export function metaAccepts({ rubric, recommendation }: Tally): boolean {
  return rubric.gate_policy === 'meta_override' && recommendation === 'accept';
}

/** The meta-judge may overrule a jury, but can neither replace it nor lift a floor. */
function reasonDespiteAcceptance({ heard, breach, scoreMet }: Tally): BlockReason | null {
  if (heard === 0) return 'low_score';
  if (!breach) return null;
  return scoreMet ? 'criterion_floor' : 'low_score';
}
