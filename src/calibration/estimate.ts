import type { Plan } from '../engine/plan.ts';
import type { Seat } from '../engine/vocabulary.ts';
import { isSameModel } from '../host/roster.ts';
import { projectStats } from '../runs/stats/project-stats.ts';
import type { JudgeStats } from '../runs/stats/tally.ts';
import { spending } from './score.ts';
import { judgesOf, type Trial } from './trial.ts';

/** What one judge has still to do. */
export interface Estimate extends Pick<Seat, 'role' | 'agent' | 'model'> {
  reviews: number;
  /** Null where this project has no priced review of the judge's. */
  cost_usd: number | null;
  /** How many earlier reviews the cost is the mean of. */
  based_on: number;
}

/** Prices the open trials by a judge's finished ones, or else by its reviews in the project's runs. */
export function estimate(plan: Plan, trials: Trial[]): Estimate[] {
  let stats: JudgeStats[] | undefined;
  return judgesOf(plan).map(({ role, agent, model }) => {
    const own = trials.filter(({ judge }) => judge.role === role);
    const reviews = own.filter(({ outcome }) => !outcome.isFinal).length;
    const priced = own.filter(({ outcome }) => outcome.state === 'judged' && outcome.costUsd !== null);
    let [usd, count] = [spending(priced).cost_usd, priced.length];
    if (usd === null && reviews > 0) {
      stats ??= projectStats(plan.repository.root).judges;
      const isSame = (row: JudgeStats): boolean =>
        row.agent === agent && (model === null || (row.model !== null && isSameModel(model, row.model)));
      const known = stats.filter(
        (row) => isSame(row) && row.cost_usd !== null && row.reviews > row.unpriced_turns,
      );
      const row = known.find((each) => each.role === role) ?? known[0];
      if (row) [usd, count] = [row.cost_usd, row.reviews - row.unpriced_turns];
    }
    const cost = usd === null ? null : Number(((usd / count) * reviews).toFixed(4));
    return { role, agent, model, reviews, cost_usd: reviews === 0 ? 0 : cost, based_on: count };
  });
}
