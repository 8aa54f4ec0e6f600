import type { Store } from '../store.ts';

/** The places that one review copy involves, as real paths. */
export type Site = {
  /** The user's checkout, which is only ever read. */
  root: string;
  /** The copy. */
  folder: string;
  /** Our records of the copy. */
  state: string;
  store: Store;
};
