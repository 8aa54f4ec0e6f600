import type { Place } from './place.ts';
import type { Runner } from './runners.ts';
import type { Tally } from './tally.ts';

export interface ReaderContext {
  command: string;
  place: Place;
  /** Hands in one run of a runner. Without a runner, it holds failures that count only beside another's report. */
  report(runner: Runner | null, tally: Tally): void;
}

/**
 * Follows one runner's reports through output that may hold anything else. Lines come clipped, and free of colour,
 * prefix and trailing space. Empty ones are left out, since pnpm drops them.
 */
export interface Reader {
  read(line: string): void;
  end?(): void;
}
