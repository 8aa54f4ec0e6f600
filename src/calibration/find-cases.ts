import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { counted } from '../base/quantities.ts';
import { Git } from '../workspace/git/git.ts';
import { findCommit } from '../workspace/git/history.ts';
import { blame, type Origin } from './blame.ts';
import { changedCode } from './changed-code.ts';
import { type PastCommit, readHistory } from './history.ts';
import { isInherited } from './inheritance.ts';
import { fixesBug, mayFixBug, onlyRewords } from './messages.ts';

export interface Cases {
  /** The likeliest to be true first, and then the most recently fixed. */
  bugs: Bug[];
  /** Commits that no fix leads back to, of about the same age and size. */
  controls: PastCommit[];
}

export interface Bug {
  commit: PastCommit;
  /** One for each file of each fix. The first is the one that shows the bug best. */
  places: [Place, ...Place[]];
}

export interface Place {
  fix: PastCommit;
  /** As they were in the commit that brought the bug. */
  file: string;
  lines: number[];
  /** That commit may only have edited lines that were wrong already. */
  isDoubtful: boolean;
}

/** The origins of the code that a commit changes, and of that beside which it adds. */
interface Trace {
  changed: Origin[];
  beside: Origin[];
  /** The code that it adds. */
  mended: string[];
}

/** How many commits are searched. Each wider search is made only if the last found too few bugs. */
const SEARCHES = [300, 1000, 3000, 10_000];
/** Doubtful bugs are enough only once this many have been searched. */
const SEARCHED_FOR_BETTER = 1000;
/** A larger fix does more than mend a bug, so its lines do not say where that was. */
const LARGEST_LABEL = { lines: 40, files: 3 };
/** A larger commit is an import or a rewrite, and takes a judge several turns. */
const LARGEST_CASE = { lines: 800, files: 30 };
const LARGEST_TRACED = { lines: 2000, files: 30 };
/** In choosing a control, twice the size is as bad as being this many commits away. */
const PLACES_PER_DOUBLING = 20;
const GITS_AT_ONCE = 4;

/** Finds up to `count` commits behind HEAD that brought a bug, and as many that did not. It writes nothing. */
export async function findCases(root: string, count: number): Promise<Cases> {
  const git = new Git(root);
  await requireWholeObjects(git);
  const tip = await findCommit(git, 'HEAD');
  if (!tip) throw new UsageError('This repository has no commit yet, so it has no bug to calibrate on.');
  const cutOff = await shallowEnds(git);

  const history: PastCommit[] = [];
  let [bugs, traces] = [[] as Bug[], new Map<PastCommit, Trace>()];
  for (const size of SEARCHES) {
    history.push(...(await readHistory(git, tip, history.length, size)));
    const limit = history.length < size ? null : (history.at(-1)?.id ?? null);
    traces = await traceAll(git, history.filter(isWorthTracing), limit);
    const eligible = history.filter((commit) => isFitToReview(commit) && !cutOff.has(commit.id));
    bugs = await bugsIn(git, traces, new Map(eligible.map((commit) => [commit.id, commit])));
    const found = size < SEARCHED_FOR_BETTER ? bugs.filter(({ places }) => !places[0].isDoubtful) : bugs;
    if (found.length >= count || limit === null) break;
  }
  if (bugs.length === 0) throw noBug(history, cutOff.size > 0);

  const chosen = bugs.slice(0, count);
  const unfit = new Set([
    ...cutOff,
    ...[...traces.values()].flatMap(({ changed, beside }) =>
      [...changed, ...beside].map(({ commit }) => commit),
    ),
    // The review of a fix would show a judge the answer to a case.
    ...chosen.flatMap(({ places }) => places.map(({ fix }) => fix.id)),
  ]);
  // The fixes of the oldest commit were not looked for.
  const searched = SEARCHES.includes(history.length) ? history.slice(0, -1) : history;
  const pool = searched.filter((commit) => isFitToReview(commit) && !unfit.has(commit.id));
  return { bugs: chosen, controls: await chooseControls(git, chosen, pool) };
}

/** Blame would fetch the files of a partial clone one by one, and write them into the user's repository. */
async function requireWholeObjects(git: Git): Promise<void> {
  const { ok } = await git.attempt([
    'config',
    '--get-regexp',
    String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`,
  ]);
  if (!ok) return;
  throw new UsageError(
    'This is a partial clone, which lacks the old files that blame needs. Calibrate in a clone made without --filter.',
  );
}

/** The oldest commits of a shallow clone. Blame gives them every line that is older. */
async function shallowEnds(git: Git): Promise<Set<string>> {
  const [isShallow, path = ''] = (
    await git.text(['rev-parse', '--is-shallow-repository', '--git-path', 'shallow'])
  ).split('\n');
  return new Set(
    isShallow === 'true' ? readFileSync(resolve(git.folder, path), 'utf8').trim().split('\n') : [],
  );
}

function isWorthTracing(commit: PastCommit): boolean {
  return commit.parent !== null && isSourceWithin(commit, LARGEST_TRACED) && mayFixBug(commit);
}

function isFitToReview(commit: PastCommit): boolean {
  const isSmall = commit.lines <= LARGEST_CASE.lines && commit.files <= LARGEST_CASE.files;
  return isSmall && commit.sources.some(({ added }) => added > 0) && !onlyRewords(commit);
}

function isSourceWithin({ sources }: PastCommit, most: { lines: number; files: number }): boolean {
  const lines = sources.reduce((sum, { added, removed }) => sum + added + removed, 0);
  return sources.length > 0 && sources.length <= most.files && lines <= most.lines;
}

/** In the order of the fixes. */
async function traceAll(
  git: Git,
  fixes: PastCommit[],
  limit: string | null,
): Promise<Map<PastCommit, Trace>> {
  const traces = new Map(
    fixes.map((fix): [PastCommit, Trace] => [fix, { changed: [], beside: [], mended: [] }]),
  );
  const waiting = traces.entries();
  const work = async (): Promise<void> => {
    for (const [fix, trace] of waiting) {
      for (const file of fix.sources) {
        const { removed, beside, added } = await changedCode(git, fix, file);
        trace.mended.push(...added.values());
        const asked = { commit: `${fix.id}^`, path: file.oldPath, lines: [...removed.keys(), ...beside] };
        for (const [line, origin] of await blame(git, asked, limit)) {
          (removed.has(line) ? trace.changed : trace.beside).push(origin);
        }
      }
    }
  };
  await Promise.all(Array.from({ length: GITS_AT_ONCE }, work));
  return traces;
}

async function bugsIn(
  git: Git,
  traces: Map<PastCommit, Trace>,
  eligible: Map<string, PastCommit>,
): Promise<Bug[]> {
  const found: { commit: PastCommit; place: Place }[] = [];
  for (const [fix, trace] of traces) {
    if (!fixesBug(fix) || !isSourceWithin(fix, LARGEST_LABEL)) continue;
    // Of several commits that a fix leads back to, the latest is most often the one at fault.
    const [commit] = trace.changed
      .flatMap((origin) => eligible.get(origin.commit) ?? [])
      .sort((one, other) => one.place - other.place);
    if (commit) for (const place of await placesIn(git, commit, fix, trace)) found.push({ commit, place });
  }
  // A fix that comes with a test is more often that of a true bug.
  const doubt = ({ isDoubtful, fix }: Place): number => 2 * Number(isDoubtful) + Number(!fix.changesTests);
  const bugs = new Map<PastCommit, Bug>();
  for (const { commit, place } of found.sort((one, other) => doubt(one.place) - doubt(other.place))) {
    if (bugs.has(commit)) bugs.get(commit)?.places.push(place);
    else bugs.set(commit, { commit, places: [place] });
  }
  return [...bugs.values()];
}

/** Blame also stops at a commit that only moved a short line or changed its quotes, where no judge could see the bug. */
async function placesIn(git: Git, commit: PastCommit, fix: PastCommit, trace: Trace): Promise<Place[]> {
  const places: Place[] = [];
  for (const source of commit.sources) {
    const blamed = trace.changed.filter(
      (origin) => origin.commit === commit.id && origin.file === source.path,
    );
    if (blamed.length === 0) continue;
    const { added, removed } = await changedCode(git, commit, source);
    const lines = [...added].filter(([line]) => blamed.some((origin) => origin.line === line));
    const isDoubtful = lines.every(([, text]) => isInherited(text, [...removed.values()], trace.mended));
    if (lines.length > 0)
      places.push({ fix, file: source.path, lines: lines.map(([line]) => line), isDoubtful });
  }
  return places.sort((one, other) => other.lines.length - one.lines.length);
}

/** Each bug gets the commit most like its own, so that neither age nor size gives the bugs away. */
async function chooseControls(git: Git, bugs: Bug[], pool: PastCommit[]): Promise<PastCommit[]> {
  const controls: PastCommit[] = [];
  const untried = new Set(pool);
  for (const { commit: bug } of bugs) {
    const distance = ({ place, lines }: PastCommit): number =>
      Math.abs(place - bug.place) + PLACES_PER_DOUBLING * Math.abs(Math.log2(lines / bug.lines));
    for (const commit of [...untried].sort((one, other) => distance(one) - distance(other))) {
      untried.delete(commit);
      const changes = await Promise.all(commit.sources.map((file) => changedCode(git, commit, file)));
      if (!changes.some(({ added }) => added.size > 0)) continue;
      controls.push(commit);
      break;
    }
  }
  return controls;
}

function noBug(history: PastCommit[], isShallow: boolean): UsageError {
  const fixes = history.filter(fixesBug).length;
  const cause =
    fixes === 0
      ? 'none says in its subject that it fixes a bug'
      : `${fixes} call${fixes === 1 ? 's itself a fix' : ' themselves fixes'}, but none is a small change to lines of code that blame can trace to a commit of at most ${LARGEST_CASE.lines} lines`;
  const next = isShallow
    ? 'This is a shallow clone: get the history with `git fetch --unshallow`.'
    : 'Calibrate in a project with more history, or see `enbanc stats`.';
  return new UsageError(
    `No bug was found to calibrate on. Of ${counted(history.length, 'commit')}, ${cause}. ${next}`,
  );
}
