import { childPath } from '../paths.ts';
import type { Store } from '../store.ts';
import { listWorkingFiles } from '../working-files.ts';

const IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

const underWay = new Map<string, Promise<string[]>>();

/** The checkout's outermost ignored paths. A jury's copies ask at the same time, and share one answer. */
export function listIgnored(store: Store): Promise<string[]> {
  const root = store.git.folder;
  const listing = underWay.get(root) ?? askGit(store).finally(() => underWay.delete(root));
  underWay.set(root, listing);
  return listing;
}

async function askGit(store: Store): Promise<string[]> {
  const { repositories } = await listWorkingFiles(store, []);
  const ignored: string[] = [];
  for (const { folder, git } of repositories) {
    for (const name of await git.records(IGNORED)) ignored.push(childPath(folder, name.replace(/\/$/, '')));
  }
  return ignored;
}
