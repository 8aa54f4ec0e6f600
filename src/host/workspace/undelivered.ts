import { basename, join } from 'node:path';
import { listed } from '../../base/quantities.ts';
import { baseOf } from '../../engine/gate/baseline.ts';
import { isAllowed, takenAlong } from '../../engine/state/queries.ts';
import type { RunState, Turn } from '../../engine/state/state.ts';
import type { Candidate, Undelivered } from '../../engine/vocabulary.ts';
import { Git } from '../../workspace/git/git.ts';
import { findCommit } from '../../workspace/git/history.ts';
import { findIgnoredEdits, type IgnoredEdits } from '../../workspace/ignored/edits.ts';
import { isCodeName, isLockfile, kindOf, stemOf } from '../../workspace/ignored/kinds.ts';
import type { FileTimes } from '../../workspace/ignored/survey.ts';
import { enclosing, isWithin } from '../../workspace/paths.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { LARGEST_UNTRACKED_MB } from '../../workspace/snapshots/start.ts';
import type { RunChecks } from './checks.ts';
import type { Grounds } from './copies.ts';

type Change = { tree: string; paths: string[] };

const MOST_NAMED = 40;
/** File times come from a clock that lags the journal's by a tick. */
export const CLOCK_TICK_MS = 10;

/** What a candidate's checks or judges saw, and no commit would hold. */
export async function findUndelivered(
  { state, checkout }: Grounds,
  checks: RunChecks,
  { tree, files, position: { head } }: Pick<Candidate, 'tree' | 'files' | 'position'>,
  green: string[],
  signal: AbortSignal,
): Promise<{ undelivered: Undelivered[]; warnings: string[] }> {
  const change = { tree, paths: files.map(({ path }) => path) };
  const { commits, worktree, workspace } = state.plan;
  // The search for tampering and the copies need the tree's listing next, so git makes it meanwhile.
  const [edits] = await Promise.all([ignoredEditsIn(state, checkout, change), checkout.files(tree)]);
  const committed = await pathsCommitted(checkout.root, baseOf(state).position.head, head);
  const undelivered = [
    ...(await inUsersFiles(checkout, edits)),
    ...(await inHistory(checkout, committed)),
    ...(commits !== null || worktree ? await inSubmodules(checkout, worktree?.origin ?? null, change) : []),
  ];

  // Where no build can make output again, only what looks hand-written counts as an edit.
  const suspects = [
    ...edits.sources,
    ...(checks.buildCommand() ? edits.outputs : await handWritten(checkout, tree, edits)),
  ];
  const paths = edits.sources.length > 0 ? edits.sources : suspects;
  const taken = await takenAlongWarnings(state, checkout, committed, change.paths);
  const warnings =
    edits.sources.length > 0 ? [...taken, `The author wrote ${await describe(checkout, paths)}.`] : taken;
  if (isAllowed(state, { paths })) return { undelivered, warnings };

  const isInstalledAnew = (path: string): boolean =>
    workspace.setup !== null && kindOf(checkout.root, path) === 'dependencies';
  const reverted = suspects.filter((path) => !isInstalledAnew(path));
  const { checks: results, build } = await checks.inCopy(tree, green, reverted, signal);
  const advice = [
    'Move that work into files that git tracks, or change the ignore rule that hides it. Declare a dependency in the project’s manifest.',
    ...paths.slice(0, MOST_NAMED),
  ];
  const red = results.find(({ passed }) => !passed);
  if (!red) {
    // A check that no copy can run may rest on any edit. Logs and data are often written in passing, and packages are not.
    const patched = edits.sources.filter(
      (path) => isCodeName(path) && kindOf(checkout.root, path) === 'dependencies',
    );
    const untried = green.find((command) => state.baseline?.redInCopies?.includes(command));
    if (!untried || patched.length === 0) return { undelivered, warnings };
    const summary = `"${untried}" runs only in the checkout, and so on ${await describe(checkout, patched)}`;
    return { undelivered: [...undelivered, { paths, summary, detail: advice.join('\n') }], warnings: taken };
  }
  undelivered.push({
    paths,
    summary: `"${red.command}" fails without ${await describe(checkout, paths)}`,
    detail: [
      ...advice,
      ...(build?.passed === false
        ? ['', `In a fresh copy, ${build.command} failed (${build.ending}):`, build.output]
        : []),
      '',
      `In a fresh copy, ${red.command} ended with ${red.ending}:`,
      red.output,
    ].join('\n'),
  });
  return { undelivered, warnings: taken };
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
    isAuthors: writtenInTurn(state, checkout.root),
    async manifests() {
      const all = [...(await checkout.files(tree)).keys()];
      return {
        texts: await checkout.readFiles(tree, all.filter(isLockfile)),
        patches: all.filter((path) => path.endsWith('.patch')),
        haveChanged: paths.some(isLockfile),
      };
    },
  });
}

/** A fork's ignored files are copied while the authors of other forks work, so only its own turns count. */
export function writtenInTurn(
  { turns, plan }: RunState,
  root = plan.repository.root,
): (times: FileTimes) => boolean {
  const isHere = ({ worktree }: Turn): boolean =>
    worktree === null || root === plan.repository.root || worktree === basename(root);
  const spans = turns
    .filter((turn) => !turn.inCopy && isHere(turn))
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

/** New code in an output folder such as `bin/`, which no tracked file of that name could have been compiled to. */
async function handWritten(checkout: Checkout, tree: string, { unmarked }: IgnoredEdits): Promise<string[]> {
  const wasThere = await checkout.isLeftOut();
  const added = unmarked.filter((path) => isCodeName(path) && !wasThere(path));
  if (added.length === 0) return [];
  const sources = new Set([...(await checkout.files(tree)).keys()].map(stemOf));
  return added.filter((path) => !sources.has(stemOf(path)) && !/bundle|\.min\./.test(basename(path)));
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

/** What the commits since the start have added or changed, less those that a remote has. */
async function pathsCommitted(root: string, start: string | null, head: string | null): Promise<string[]> {
  if (head === null || head === start) return [];
  const log = [
    'log',
    '-z',
    '--format=',
    '--name-only',
    '--no-renames',
    '--diff-filter=AM',
    '--no-show-signature',
  ];
  const range = ['--ignore-missing', head, '--not', '--remotes', ...(start ? [start] : [])];
  return [...new Set(await new Git(root).records([...log, ...range, '--']))];
}

/** Enbanc commits none of the operator's work, but an agent's `git add -A` does. */
async function takenAlongWarnings(
  state: RunState,
  checkout: Checkout,
  committed: string[],
  changed: string[],
): Promise<string[]> {
  const operators = new Set((await checkout.start()).uncommitted);
  for (const path of [...changed, ...takenAlong(state)]) operators.delete(path);
  const paths = committed.filter((path) => operators.has(path));
  if (paths.length === 0) return [];
  return [
    `Work of yours that was uncommitted at the start, and that nobody judged, is now in a commit: ${listed(paths)}.`,
  ];
}

/** Taking a file out of git again leaves it in the commit that added it, which a push would send. */
async function inHistory(checkout: Checkout, committed: string[]): Promise<Undelivered[]> {
  const { staged, withheld } = await checkout.lastLook();
  const ownFile = enclosing([...(await checkout.start()).ignored, ...withheld]);
  const paths = committed.filter((path) => ownFile(path) !== null && !staged.includes(path));
  if (paths.length === 0) return [];
  const summary = `a commit of this run holds ${listed(paths)}, which is the operator’s own and may be secret`;
  const detail =
    'Take it out of the commit that added it, and leave the file itself as it is. A later commit that removes it is not enough.';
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
