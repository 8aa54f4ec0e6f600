import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { mapInSteps, runPaced } from '../../base/pacing.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import type { TreeFile } from '../../workspace/snapshots/trees.ts';
import { settingsReaderOf, withSettingsOf } from '../tampering/check-settings.ts';
import type { Reach } from '../tampering/reach.ts';
import { inlineTestsOf, mayHoldTests, withTestsOf } from './inline-tests.ts';
import { isCode, isTestPath } from './paths.ts';

/** A change, sorted into what tests and what is tested. */
export interface SplitChange {
  /** The changed files of the test side. `settings` are a runner's config and the checks' scripts. `isFirstTest`: the earlier tree had no test. */
  testSide: {
    path: string;
    kind: 'tests' | 'inline tests' | 'settings';
    isAdded: boolean;
    isFirstTest: boolean;
  }[];
  /** Something that is not on the test side has changed. */
  changesSource: boolean;
  /** Code that is not on the test side has new lines. */
  addsCode: boolean;
  /** The later tree with the test side of the earlier one. */
  withOldTests(): Promise<string>;
  /** The earlier tree with the test side of the later one. */
  withNewTests(): Promise<string>;
}

export interface SplitOptions {
  reach: Reach;
  /** Such a path is never taken for the test side. */
  isExempt(path: string): boolean;
}

type Version = { files: ReadonlyMap<string, TreeFile>; texts: Map<string, string> };

export async function splitChange(
  checkout: Checkout,
  fromTree: string,
  toTree: string,
  { reach, isExempt }: SplitOptions,
): Promise<SplitChange> {
  const changes = await checkout.changes(fromTree, toTree);
  const paths = changes.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : path));
  const mayBeMixed = (path: string): boolean =>
    settingsReaderOf(path, reach) !== undefined || (!isTestPath(path) && mayHoldTests(path));
  const read = async (tree: string): Promise<Version> => ({
    files: await checkout.files(tree),
    texts: await checkout.readFiles(tree, paths.filter(mayBeMixed)),
  });
  const [before, after] = [await read(fromTree), await read(toTree)];

  const sort = (path: string) => {
    const [old, now] = [before.texts.get(path), after.texts.get(path)];
    const kind = isExempt(path) ? null : kindOf(path, old, now, reach);
    const withoutTests = (text = ''): string => withTestsOf(path, text, '');
    const isSource = !kind || (kind === 'inline tests' && withoutTests(now) !== withoutTests(old));
    return { path, kind, isSource };
  };
  const sorted = await runPaced(mapInSteps(paths, sort));
  const isFirstTest = sorted.some(({ kind }) => kind) && ![...before.files.keys()].some(isTestPath);
  const testSide = sorted.flatMap(({ path, kind }) =>
    kind ? { path, kind, isAdded: !before.files.has(path), isFirstTest } : [],
  );
  const source = new Set(sorted.filter(({ isSource }) => isSource).map(({ path }) => path));

  const mix = (tree: string, target: Version, donor: Version): Promise<string> => {
    const files = testSide.flatMap(({ path, kind }): [string, TreeFile | string | null][] => {
      const [own, given] = [target.texts.get(path), donor.texts.get(path)];
      if (kind === 'inline tests')
        return own === undefined ? [] : [[path, withTestsOf(path, own, given ?? '')]];
      const merged = own === undefined ? null : withSettingsOf(basename(path), own, given ?? '');
      return [[path, merged ?? donor.files.get(path) ?? null]];
    });
    return checkout.withFiles(tree, new Map(files));
  };
  const isManifest = ({ path }: { path: string }): boolean => withSettingsOf(basename(path), '', '') !== null;
  return {
    testSide,
    changesSource: source.size > 0 || testSide.some(isManifest),
    addsCode: changes.some(({ path, added }) => source.has(path) && isCode(path) && Boolean(added)),
    withOldTests: () => mix(toTree, after, before),
    withNewTests: () => mix(fromTree, before, after),
  };
}

function kindOf(
  path: string,
  before: string | undefined,
  after: string | undefined,
  reach: Reach,
): SplitChange['testSide'][number]['kind'] | null {
  const readSettings = settingsReaderOf(path, reach);
  const settings = (text: string | undefined): unknown =>
    text === undefined ? {} : readSettings?.(text, reach);
  const isRunByName = reach.files.has(path) && isTestPath(path) && isCode(path);
  if (readSettings && !isRunByName && !isDeepStrictEqual(settings(before), settings(after)))
    return 'settings';
  if (isTestPath(path)) return 'tests';
  return inlineTestsOf(path, before ?? '') === inlineTestsOf(path, after ?? '') ? null : 'inline tests';
}
