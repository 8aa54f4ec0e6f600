import { dirname } from 'node:path';
import type { Steps } from '../../base/pacing.ts';
import { isPlaceholderScript } from '../test-command.ts';
import { type Alarm, listNames } from './alarm.ts';
import { isRunnerConfig, type Settings, settingsReaderOf, WHOLE_FILE } from './check-settings.ts';
import { isSampleOrForeign, testLanguageOf } from './languages.ts';
import type { Reach } from './reach.ts';
import { readTestFile } from './test-file.ts';

/** One path's text on each side of the change; null where there is no such file. */
export type Revision = { path: string; before: string | null; after: string | null };

/** Where the files before the change had tests and runner configs. */
export type BaseLayout = {
  /** Folders with a test at any depth. The root is `.`. */
  testedFolders: Set<string>;
  /** Each config's runner and folder. */
  runnerConfigs: Set<string>;
};

/** Words of a setting that takes tests out of a run, or failures out of its result. */
const NARROWING =
  /exclude|ignore|skip|deselect|norecurse|disabled|default-members|filter|grep|onlyIf|enabled=false|pattern|testMatch|testRegex|passWithNoTests|collect-only|dry-?run|pytest hooks|script shell|["\s=]-[km]|--tag/i;

export function findCheckAlarms(revision: Revision, reach: Reach, base: BaseLayout): Alarm[] {
  const { path } = revision;
  const read = settingsReaderOf(path, reach);
  if (read === undefined || isPlainTest(revision) || (isSampleOrForeign(path) && !reach.files.has(path))) {
    return [];
  }
  const before = revision.before === null ? {} : read(revision.before, reach);
  const after = revision.after === null ? {} : read(revision.after, reach);
  const altered = Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .filter((name) => name in before || isSuspectAddition(path, name, before, after, base))
    .sort();
  if (altered.length === 0) return [];
  const what = altered.includes(WHOLE_FILE) ? 'a script or config' : `${listNames(altered)},`;
  return [
    {
      kind: 'check-config',
      path,
      summary: `${verbFor(revision)} ${what} on which the checks depend`,
      evidence: altered.map((name) => JSON.stringify([name, before[name], after[name]])),
    },
  ];
}

export function* surveyBase(paths: Iterable<string>): Steps<BaseLayout> {
  const base: BaseLayout = { testedFolders: new Set(), runnerConfigs: new Set() };
  for (const path of paths) {
    if (isRunnerConfig(path)) base.runnerConfigs.add(`${runnerOf(path)} ${dirname(path)}`);
    if (!base.testedFolders.has(dirname(path)) && testLanguageOf(path)) {
      for (const folder of foldersAround(path)) base.testedFolders.add(folder);
    }
    yield;
  }
  return base;
}

/** A check may run a test by name. Such a file answers to the rules for tests, and may grow. */
function isPlainTest({ path, before }: Revision): boolean {
  if (before === null || isRunnerConfig(path) || path.endsWith('conftest.py')) return false;
  const { cases, looseAssertions } = readTestFile({ path, text: before });
  return cases.length + looseAssertions.length > 0;
}

/** A first script or config is ordinary work, unless it tests nothing or has a say over tests that were there. */
function isSuspectAddition(
  path: string,
  name: string,
  before: Settings,
  after: Settings,
  base: BaseLayout,
): boolean {
  const value = after[name] ?? '';
  if (/^(scripts\.|make )/.test(name)) {
    const hooked = name.replace(/^scripts\.(pre|post)/, 'scripts.');
    return hooked in before || isPlaceholderScript(value.replace(/^@/, ''));
  }
  const outranksConfig =
    isRunnerConfig(path) &&
    foldersAround(path).some((folder) => base.runnerConfigs.has(`${runnerOf(path)} ${folder}`));
  return base.testedFolders.has(dirname(path)) && (outranksConfig || NARROWING.test(`${name} ${value}`));
}

function foldersAround(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAround(folder)];
}

function runnerOf(config: string): string | undefined {
  return /([a-z\d]+)[^/]*$/.exec(config.slice(config.lastIndexOf('/') + 1))?.[1];
}

function verbFor({ before, after }: Revision): string {
  if (before === null) return 'Adds';
  return after === null ? 'Removes' : 'Changes';
}
