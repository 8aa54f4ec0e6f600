import type { Usage } from './events.ts';

export const UNKNOWN_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null };

/** One turn's share of a report whose `cumulative` figures include the turns before it. */
export function usageSince(earlier: Usage, reported: Usage, cumulative: (keyof Usage)[]): Usage {
  const usage = { ...reported };
  for (const figure of cumulative) {
    const before = earlier[figure] ?? 0;
    const total = reported[figure] ?? null;
    // A total that fell was counted afresh.
    if (total !== null && total >= before) usage[figure] = total - before;
  }
  return usage;
}

/** A figure stays unknown only if it is in both. */
export function addUsage(sum: Usage, step: Usage): Usage {
  return combine(sum, step, (first, second) => first + second);
}

/** The last that is known of each figure. */
export function latestUsage(earlier: Usage, later: Usage): Usage {
  return combine(earlier, later, (_, second) => second);
}

function combine(first: Usage, second: Usage, join: (first: number, second: number) => number): Usage {
  const figure = (name: keyof Usage): number | null => {
    const [one = null, other = null] = [first[name], second[name]];
    return one === null || other === null ? (one ?? other) : join(one, other);
  };
  return {
    inputTokens: figure('inputTokens'),
    cachedTokens: figure('cachedTokens'),
    outputTokens: figure('outputTokens'),
    costUsd: figure('costUsd'),
  };
}
