import type { Snapshot } from './vocabulary.ts';

/** The command by which a user gets a file back from a snapshot. */
export function recoveryCommand({ commit }: Snapshot): string {
  return `git restore --source=${commit.slice(0, 12)} -- PATH`;
}
