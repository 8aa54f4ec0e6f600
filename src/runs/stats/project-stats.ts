import { errorMessage } from '../../base/errors.ts';
import { listRuns } from '../catalog.ts';
import { type Judging, judgingOf } from './judging.ts';
import { skimJournal } from './skim.ts';
import { type JudgeStats, tally } from './tally.ts';

/** The answer of `enbanc stats --json`. */
export interface ProjectStats {
  v: 1;
  /** How many were counted. */
  runs: number;
  judges: JudgeStats[];
  damaged: { id: string; error: string }[];
}

/** What each judge has done in the runs of the project around a folder. */
export function projectStats(cwd: string): ProjectStats {
  const [real, demos] = [new Map<string, Judging>(), new Map<string, Judging>()];
  const damaged: ProjectStats['damaged'] = [];
  // The oldest first, since a review takes over findings from an earlier one.
  for (const { id, journal } of listRuns(cwd).reverse()) {
    try {
      const events = skimJournal(journal);
      const runs = events[0]?.type === 'run.started' && events[0].plan.scripted ? demos : real;
      runs.set(id, judgingOf(events, runs));
    } catch (error) {
      damaged.push({ id, error: errorMessage(error) });
    }
  }
  // A demo is filed under the project in which it was tried, and says nothing of its judges.
  const counted = [...(real.size > 0 ? real : demos).values()];
  return { v: 1, runs: counted.length, judges: tally(counted), damaged };
}
