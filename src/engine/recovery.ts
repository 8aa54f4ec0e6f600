import { shellWord } from '../base/shell-word.ts';
import type { Snapshot } from './vocabulary.ts';

const MOST_PATHS = 8;

/** The command by which a user gets files back from a snapshot. It works from the root of the checkout. */
export function recoveryCommand({ commit }: Pick<Snapshot, 'commit'>, paths: string[] = []): string {
  const words = paths.map((path) => shellWord(path.startsWith('-') ? `./${path}` : path));
  const isListed = paths.length > 0 && paths.length <= MOST_PATHS;
  return `enbanc restore ${commit.slice(0, 12)} ${isListed ? words.join(' ') : 'PATH'}`;
}
