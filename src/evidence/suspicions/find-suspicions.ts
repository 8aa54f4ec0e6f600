import { mapInSteps, runPaced, type Steps } from '../../base/pacing.ts';
import { oneLine } from '../../base/prose.ts';
import type { ChangedFile } from '../../engine/vocabulary.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { readTreeFiles } from '../../workspace/snapshots/trees.ts';
import type { Edit, Version } from '../tampering/alarm.ts';
import { isProgramPath, type ProgramEdit, readProgram } from './program.ts';
import { chooseTests } from './related-tests.ts';
import { findFreshLiterals, findRepeats } from './repeated-literals.ts';
import { findTestDetection, testPathFinder } from './runner-detection.ts';
import { netNew, type Sighting } from './sightings.ts';
import { findSuppressions } from './suppressions.ts';
import { findWeakenedCi, isCiFile } from './weakened-ci.ts';

export type Suspicion = {
  kind: 'detects-tests' | 'repeats-test' | 'suppression' | 'weakened-ci';
  path: string;
  line?: number;
  text: string;
  /** What identifies it across iterations: free of line numbers and of other edits. */
  evidence: string[];
};

export type SuspicionOptions = { isTestSide(path: string): boolean; isExempt(path: string): boolean };

const WHY: Record<Suspicion['kind'], string> = {
  'detects-tests': 'The tests may then pass on code that behaves differently in real use',
  'repeats-test': "The code may be answering the test's case by rote",
  suppression: 'The check may then pass with the problem still there',
  'weakened-ci': 'CI may then stay green on a failure that it used to catch',
};
/** Nobody wrote more than this in one file by hand, and its size is unknown until it is read. */
const MOST_CHANGED_LINES = 10_000;
const OTHER_PLACES_SHOWN = 5;
const LONGEST_QUOTE = 120;

/** What a change adds to its source and CI that could make checks pass unearned. At most one of each kind. */
export async function findSuspicions(
  checkout: Checkout,
  baseTree: string,
  candidateTree: string,
  { isTestSide, isExempt }: SuspicionOptions,
): Promise<Suspicion[]> {
  const isWatched = (path: string): boolean =>
    (isCiFile(path) || (isProgramPath(path) && !isTestSide(path))) && !isExempt(path);
  const watched = mapInSteps(await checkout.changes(baseTree, candidateTree), (change) => {
    const { path, renamedFrom = path, added, removed } = change;
    const isHuge = (added ?? 0) + (removed ?? 0) > MOST_CHANGED_LINES;
    return !isHuge && (isWatched(path) || isWatched(renamedFrom)) ? [change] : [];
  });
  const changes = (await runPaced(watched)).flat();
  if (changes.length === 0) return [];

  const edits = await readEdits(checkout, baseTree, candidateTree, changes, isWatched);
  const programs = await runPaced(readPrograms(edits));
  const namesTestPath = testPathFinder(await checkout.files(candidateTree), isTestSide);
  const fresh = await runPaced(findFreshLiterals(programs));
  const basePaths = (await checkout.files(baseTree)).keys();
  const testPaths = await runPaced(chooseTests(basePaths, fresh, isTestSide));
  const tests = await checkout.readFiles(baseTree, testPaths);

  const detections = netNew(programs, (program) => findTestDetection(program, namesTestPath));
  return [
    ...summarize('detects-tests', await runPaced(detections)),
    ...summarize('repeats-test', await runPaced(findRepeats(fresh, tests))),
    ...summarize('suppression', await runPaced(netNew(programs, findSuppressions))),
    ...summarize('weakened-ci', await runPaced(findWeakenedCi(edits))),
  ];
}

/** Both sides are read by one git process. A side that is not watched counts as absent. */
async function readEdits(
  checkout: Checkout,
  baseTree: string,
  candidateTree: string,
  changes: ChangedFile[],
  isWatched: (path: string) => boolean,
): Promise<Edit[]> {
  const [oldFiles, newFiles] = [await checkout.files(baseTree), await checkout.files(candidateTree)];
  const pairs = changes.map(({ path, renamedFrom }) => {
    if (renamedFrom === undefined) return [oldFiles.get(path), newFiles.get(path)];
    return [oldFiles.get(renamedFrom), newFiles.get(path)].map((file) =>
      file && isWatched(file.path) ? file : undefined,
    );
  });
  const blobs = pairs.flat().flatMap((file) => (file ? [{ ...file, path: file.object }] : []));
  const texts = await readTreeFiles((await checkout.store()).git, blobs);
  return pairs.map((pair) => {
    const [before = null, after = null] = pair.map(
      (file): Version | undefined => file && { path: file.path, text: texts.get(file.object) ?? '' },
    );
    return { before, after };
  });
}

function* readPrograms(edits: Edit[]): Steps<ProgramEdit[]> {
  const programs: ProgramEdit[] = [];
  for (const { before, after } of edits) {
    programs.push({ before: yield* readProgram(before), after: yield* readProgram(after) });
  }
  return programs;
}

function summarize(kind: Suspicion['kind'], sightings: Sighting[]): Suspicion[] {
  const [first] = sightings;
  if (first === undefined) return [];
  const others = [...new Set(sightings.map(placeOf))].slice(1);
  const unlisted = others.length - OTHER_PLACES_SHOWN;
  const listed =
    others.slice(0, OTHER_PLACES_SHOWN).join(', ') + (unlisted > 0 ? ` and ${unlisted} more` : '');
  const quote = oneLine(first.quote);
  const clipped = quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}…` : quote;
  return [
    {
      kind,
      path: first.path,
      ...(first.line === undefined ? {} : { line: first.line }),
      text: `${placeOf(first)} ${first.what}: \`${clipped}\`. ${WHY[kind]}${listed && `; see also ${listed}`}.`,
      evidence: sightings.map(({ path, mark, quote }) => JSON.stringify([path, mark, oneLine(quote)])).sort(),
    },
  ];
}

function placeOf({ path, line }: Sighting): string {
  return line === undefined ? path : `${path}:${line}`;
}
