import type { Store } from '../snapshots/store.ts';
import type { StatCache } from './stat-cache.ts';

/** The places that one copy or worktree involves, as real paths. */
export type Places = {
  /** The checkout that it is a copy of, which is only ever read. */
  root: string;
  /** The copy. */
  folder: string;
  /** Our records of the copy. */
  state: string;
};

export type Site = Places & { store: Store; statCache: StatCache };
