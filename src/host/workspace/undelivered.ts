import { join } from 'node:path';
import { listed } from '../../engine/quantities.ts';
import type { RunState } from '../../engine/state.ts';
import { isAllowed } from '../../engine/steps/delivery.ts';
import type { Candidate, Undelivered } from '../../engine/vocabulary.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { Git } from '../../workspace/git.ts';
import { findCommit } from '../../workspace/history.ts';
import { findIgnoredEdits, type IgnoredEdits } from '../../workspace/ignored/edits.ts';
import { isLockfile, kindOf } from '../../workspace/ignored/kinds.ts';
import type { FileTimes } from '../../workspace/ignored/survey.ts';
import { enclosing, isWithin } from '../../workspace/paths.ts';
import { LARGEST_UNTRACKED_MB } from '../../workspace/start.ts';
import type { RunChecks } from './checks.ts';
import type { Grounds } from './copies.ts';

type Change = { tree: string; paths: string[] };

const MOST_NAMED = 40;
/** File times come from a clock that lags the journal's by a tick. */
const CLOCK_TICK_MS = 10;

/** What a candidate's checks or judges saw, and no commit would hold. */
export async function findUndelivered(
  { state, checkout }: Grounds,
  checks: RunChecks,
  { tree, files }: Pick<Candidate, 'tree' | 'files'>,
  green: string[],
  signal: AbortSignal,
): Promise<{ undelivered: Undelivered[]; warnings: string[] }> {
  const change = { tree, paths: files.map(({ path }) => path) };
  const { commits, worktree, workspace } = state.plan;
  const edits = await ignoredEditsIn(state, checkout, change);
  const undelivered = [
    ...(await inUsersFiles(checkout, edits)),
    ...(commits !== null || worktree ? await inSubmodules(checkout, worktree?.origin ?? null, change) : []),
  ];

  // Output counts as an edit only where a build can make it again.
  const suspects = [...edits.sources, ...(checks.buildCommand() ? edits.outputs : [])];
  const paths = edits.sources.length > 0 ? edits.sources : suspects;
  const warnings = edits.sources.length > 0 ? [`The author wrote ${await describe(checkout, paths)}.`] : [];
  if (isAllowed(state, { paths })) return { undelivered, warnings };

  const isInstalledAnew = (path: string): boolean =>
    workspace.setup !== null && kindOf(checkout.root, path) === 'dependencies';
  const reverted = suspects.filter((path) => !isInstalledAnew(path));
  const { checks: results, build } = await checks.inCopy(tree, green, reverted, signal);
  const red = results.find(({ passed }) => !passed);
  if (!red) return { undelivered, warnings };
  undelivered.push({
    paths,
    summary: `"${red.command}" fails without ${await describe(checkout, paths)}`,
    detail: [
      'Move that work into files that git tracks, or change the ignore rule that hides it. Declare a dependency in the project’s manifest.',
      ...paths.slice(0, MOST_NAMED),
      ...(build?.passed === false
        ? ['', `In a fresh copy, ${build.command} failed (${build.ending}):`, build.output]
        : []),
      '',
      `In a fresh copy, ${red.command} ended with ${red.ending}:`,
      red.output,
    ].join('\n'),
  });
  return { undelivered, warnings: [] };
}

/** The same for a builder's worktree, whose ignored files go with it. The checks wait for the merged whole. */
export async function findUndeliveredApart(
  state: RunState,
  worktree: Checkout,
  change: Change,
): Promise<Undelivered[]> {
  const edits = await ignoredEditsIn(state, worktree, change);
  return [
    ...(await inUsersFiles(worktree, edits)),
    ...inFoldersOf(await submodulesOf(worktree), change.paths),
  ];
}

/** The ignored files that were written during the authors' turns. */
export async function ignoredEditsIn(
  state: RunState,
  checkout: Checkout,
  { tree, paths }: Change,
): Promise<IgnoredEdits> {
  return findIgnoredEdits(checkout.root, await checkout.ignored(), {
    isAuthors: writtenInTurn(state),
    async manifests() {
      const manifests = [...(await checkout.files(tree)).keys()].filter(isLockfile);
      return { texts: await checkout.readFiles(tree, manifests), haveChanged: paths.some(isLockfile) };
    },
  });
}

export function writtenInTurn({ turns }: RunState): (times: FileTimes) => boolean {
  const spans = turns
    .filter(({ inCopy }) => !inCopy)
    .map(({ number, startedAt, ended }) => ({
      from: startedAt - CLOCK_TICK_MS,
      // A turn whose host died has no end of its own.
      to:
        ended?.at ?? turns.slice(number).find((later) => !later.inCopy && later.ended)?.ended?.at ?? Infinity,
    }));
  const first = spans[0]?.from ?? Infinity;
  const isInTurn = (at: number): boolean =>
    at >= first && spans.some(({ from, to }) => at >= from && at <= to + 1);
  return ({ ctimeMs, birthtimeMs }) => isInTurn(ctimeMs) || isInTurn(birthtimeMs);
}

/** A file that was the user's own at the start stays so, even once an author has made git see it. */
async function inUsersFiles(checkout: Checkout, { sources, outputs }: IgnoredEdits): Promise<Undelivered[]> {
  const { exposed, staged } = await checkout.lastLook();
  const exposedAt = enclosing(exposed);
  const paths = [
    ...new Set([...staged, ...[...sources, ...outputs].filter((path) => exposedAt(path) !== null)]),
  ];
  if (paths.length === 0) return [];
  const summary = `it writes or adds to git ${listed(paths)}, which git was told to leave alone when the run began`;
  const detail =
    'Those are the operator’s own files, and never part of the work. Keep them out of git, keep their ignore rules, and put what the task needs in another file.';
  return [{ paths, summary, detail }];
}

/** A change in a submodule is delivered only as a commit that the user's own submodule has. */
async function inSubmodules(
  checkout: Checkout,
  origin: string | null,
  { paths }: Change,
): Promise<Undelivered[]> {
  const touched = (await submodulesOf(checkout)).filter((folder) =>
    paths.some((path) => isWithin(path, folder)),
  );
  if (touched.length === 0) return [];
  const uncommitted = new Set((await checkout.uncommitted()).inSubmodules);
  const strangers: string[] = [];
  for (const folder of origin === null ? [] : touched) {
    const head = await findCommit(new Git(join(checkout.root, folder)), 'HEAD');
    if (!head || !(await findCommit(new Git(join(origin ?? '', folder)), head))) strangers.push(folder);
  }
  const isLost = (path: string): boolean =>
    uncommitted.has(path) || strangers.some((folder) => isWithin(path, folder));
  return inFoldersOf(touched, paths.filter(isLost));
}

function inFoldersOf(submodules: string[], changed: string[]): Undelivered[] {
  const submoduleOf = enclosing(submodules);
  const paths = changed.filter((path) => submoduleOf(path) !== null);
  if (paths.length === 0) return [];
  const summary = `it changes ${listed(paths)} inside a submodule, which no commit of this repository can hold`;
  return [
    {
      paths,
      summary,
      detail: 'Undo that, and do the work outside the submodule. If the task needs it, say so with BLOCKED:.',
    },
  ];
}

async function submodulesOf(checkout: Checkout): Promise<string[]> {
  return (await checkout.lastLook()).repositories
    .filter(({ isSubmodule }) => isSubmodule)
    .map(({ folder }) => folder);
}

async function describe(checkout: Checkout, paths: string[]): Promise<string> {
  const { huge } = await checkout.lastLook();
  const cause = paths.some((path) => huge.includes(path))
    ? `ignored, or untracked and over ${LARGEST_UNTRACKED_MB} MB`
    : 'ignored';
  return `${listed(paths)} (${cause}), which no judge sees and no commit holds`;
}
