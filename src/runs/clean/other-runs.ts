import { listRuns } from '../catalog.ts';

/** A run that someone started in a folder of this run's, and that would lose its files with it. */
export function otherRunIn(folder: string, run: string): string | null {
  return listRuns(folder).find(({ id }) => id !== run)?.id ?? null;
}
