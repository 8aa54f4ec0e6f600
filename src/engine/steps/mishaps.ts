import type { Pass } from '../pass.ts';
import { listed } from '../quantities.ts';
import { recoveryCommand } from '../recovery.ts';
import type { ChangedFile, GitPosition } from '../vocabulary.ts';
import { baseOf } from './baseline.ts';

/** What has happened to the user's own work and repository since the run began, which no diff shows. */
export async function findMishaps(
  pass: Pass,
  tree: string,
  files: ChangedFile[],
  now: GitPosition,
): Promise<string[]> {
  const { position } = baseOf(pass.state);
  // Where the protocol commits, HEAD is meant to move.
  const start = pass.state.plan.commits === null ? position : { ...now, stash: position.stash };
  const moved = [
    ...(now.branch === start.branch
      ? []
      : [`the branch is now ${now.branch ?? 'none'}, not ${start.branch ?? 'none'}`]),
    ...(now.head === start.head ? [] : [`HEAD has moved from ${start.head?.slice(0, 12) ?? 'no commit'}`]),
    ...(now.stash === start.stash
      ? []
      : [`the stash has changed${start.stash ? ` from ${start.stash.slice(0, 12)}` : ''}`]),
  ];
  const ignoresMore = files.some(({ path, added }) => /(^|\/)\.gitignore$/.test(path) && added !== 0);
  return [
    ...(await lostWork(pass, tree, files)),
    ...(moved.length > 0 ? [`Since the run began, ${moved.join(' and ')}.`] : []),
    ...(ignoresMore
      ? ['The work adds ignore rules. The checks see the files that they hide, and the judges do not.']
      : []),
  ];
}

async function lostWork({ state, ports }: Pass, tree: string, files: ChangedFile[]): Promise<string[]> {
  const base = baseOf(state);
  const { head } = base.position;
  const differingFromHead = async (other: string): Promise<string[]> =>
    head === null ? [] : (await ports.workspace.changes(head, other)).map(({ path }) => path);
  const touched = new Map(files.map(({ path, status }) => [path, status]));
  const uncommitted =
    head === null
      ? [...touched.keys()]
      : (await differingFromHead(base.tree)).filter((path) => touched.has(path));
  if (uncommitted.length === 0) return [];

  const stillDiffering = new Set(await differingFromHead(tree));
  const lost = uncommitted.filter(
    (path) => touched.get(path) === 'deleted' || (head !== null && !stillDiffering.has(path)),
  );
  if (lost.length === 0) return [];
  const recovery = recoveryCommand(base);
  return [
    `Work that was uncommitted when the run began is gone from ${listed(lost)}. Get it back with: ${recovery}`,
  ];
}
