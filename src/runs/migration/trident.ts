import type { Renaming } from './renaming.ts';

/** `protocol/` or `records/`, the iteration, the size of the Arbiter's panel in the steps after a review, and a name. */
const OLD_KEY = /^(?:protocol|records)\/(\d+)\/(?:[0-9a-f]+\/(\d+)\/)?(?:\w+\/)?(\w+)$/;

/** By the last word of the old key. */
const NEW_KEYS: Record<string, (round: string) => string> = {
  conversations: (round) => `own/${round}/conversations`,
  players: (round) => `own/${round}/players`,
  date: (round) => `own/${round}/date`,
  report: (round) => `own/${round}/report`,
  files: (round) => `records/${round}/write`,
};

/** Trident takes the same steps in the same order as it did, and its turns keep their keys. */
export const trident: Renaming = () => {
  /** By iteration. Once second opinions have joined it, its later steps are named by their number. */
  const paths = new Map<string, string>();
  return ({ key }) => {
    const [, iteration = '', panel = '1', name = ''] = OLD_KEY.exec(key) ?? [];
    if (panel !== '1') paths.set(iteration, `${iteration}+${Number(panel) - 1}`);
    return NEW_KEYS[name]?.(paths.get(iteration) ?? iteration);
  };
};
