import { z } from 'enbanc';
import type { Rubric } from '../rubric.ts';
import { aggregate, spread } from './aggregate.ts';
import { isAbove, isBelow } from './figures.ts';
import {
  approvalsNeeded,
  type FloorBreach,
  firstBreach,
  type PanelSeat,
  readPanel,
  usableScores,
} from './panel.ts';

const recommendationSchema = z.enum(['accept', 'reject', 're-evaluate']);

/** No reply, or an unknown word, counts as no bias and no recommendation. */
const looseMetaSchema = z
  .object({
    bias_detected: z.boolean().catch(false),
    override_recommendation: recommendationSchema.nullable().catch(null),
  })
  .catch({ bias_detected: false, override_recommendation: null });

export interface GateInput {
  rubric: Rubric;
  verdicts: readonly unknown[];
  meta: unknown;
  dissent_threshold: number;
}

/** Every fact that the gate's rules, and the words for its decision, rest on. */
export interface Tally {
  rubric: Rubric;
  panel: PanelSeat[];
  /** Seats with a usable verdict. */
  heard: number;
  approvals: number;
  approvalsNeeded: number;
  aggregated: number;
  scoreMet: boolean;
  dissent: number;
  dissentThreshold: number;
  dissentMet: boolean;
  breach: FloorBreach | null;
  biasDetected: boolean;
  recommendation: z.infer<typeof recommendationSchema> | null;
}

export function takeTally({ rubric, verdicts, meta, dissent_threshold }: GateInput): Tally {
  const panel = readPanel(verdicts);
  const aggregated = aggregate(rubric, panel);
  const dissent = spread(panel);
  const advice = looseMetaSchema.parse(meta);
  return {
    rubric,
    panel,
    heard: usableScores(panel).length,
    approvals: panel.filter(({ approves }) => approves).length,
    approvalsNeeded: approvalsNeeded(rubric.gate_policy, panel.length),
    aggregated,
    scoreMet: !isBelow(aggregated, rubric.score_threshold),
    dissent,
    dissentThreshold: dissent_threshold,
    dissentMet: !isAbove(dissent, dissent_threshold),
    breach: firstBreach(rubric.criteria, panel),
    biasDetected: advice.bias_detected,
    recommendation: advice.override_recommendation,
  };
}
