import type { Store } from '../store.ts';
import type { StatCache } from './stat-cache.ts';

/** The places that one review copy or worktree involves, as real paths. */
export type Places = {
  /** The user's checkout, which is only ever read. */
  root: string;
  /** The copy. */
  folder: string;
  /** Our records of the copy. */
  state: string;
};

export type Site = Places & { store: Store };

/** A review copy is brought up to date again and again, so what was learnt of its files is kept. */
export type CopySite = Site & { statCache: StatCache; ignoreFiles: string[] };
