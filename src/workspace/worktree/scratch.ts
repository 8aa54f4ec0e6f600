import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '../folders.ts';
import { openStore, type Store } from '../store.ts';

/** Gives a job a store on a checkout, in a folder that is gone afterwards. */
export async function withScratchStore<Result>(
  root: string,
  job: (store: Store) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), 'enbanc-scratch-'));
  try {
    return await job(await openStore(root, scratch));
  } finally {
    await removeFolder(scratch);
  }
}
