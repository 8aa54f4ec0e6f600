import { posix } from 'node:path';
import { prose, repo } from 'enbanc';

const REVERT = 15;
const STRAY_FILE = 20;
const WIDE_CHANGE = 5;
export const MOST_RISK = 20;
const MOST_FILES = 50;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__)\//;
const TEST_AFFIX = /^test_|[._-](test|spec)s?$|(?<=[a-z\d])(Tests?|Spec)$/;

/** The files of a worktree that differ from its base, each with an id of what it holds. */
export type Look = [path: string, content: string][];

/** What has been done in one worktree so far. Points are never taken off. */
export interface Risk {
  reverts: number;
  strays: string[];
  wideChanges: number;
  last: Look;
}

export const NO_RISK: Risk = { reverts: 0, strays: [], wideChanges: 0, last: [] };

/**
 * A change is the difference between two looks, and a revert is a file that is back at its base content.
 * Writing several of the task's own files at once is the job, so only a change that reaches past them is wide.
 */
export function observe(risk: Risk, look: Look, files: string[]): Risk {
  const [before, now] = [new Map(risk.last), new Map(look)];
  const reverted = [...before.keys()].filter((path) => !now.has(path));
  const written = [...now.keys()].filter((path) => now.get(path) !== before.get(path));
  const isStray = (path: string): boolean =>
    !repo.covers(files, path) && !files.some((file) => isTestOf(path, file));
  const changed = [...reverted, ...written];
  return {
    reverts: risk.reverts + reverted.length,
    strays: [...new Set([...risk.strays, ...written.filter(isStray)])],
    wideChanges: risk.wideChanges + Number(changed.length > 1 && changed.some(isStray)),
    last: look,
  };
}

export function scoreOf({ reverts, strays, wideChanges }: Risk): number {
  return reverts * REVERT + strays.length * STRAY_FILE + wideChanges * WIDE_CHANGE;
}

export function whyHalt(risk: Risk): string | null {
  if (risk.last.length > MOST_FILES)
    return `${risk.last.length} files changed, over the limit of ${MOST_FILES}`;
  if (scoreOf(risk) <= MOST_RISK) return null;
  const { reverts, strays, wideChanges } = risk;
  const causes = [
    strays.length > 0 && `+${strays.length * STRAY_FILE} for ${prose.listed(strays)} outside the task`,
    reverts > 0 && `+${reverts * REVERT} for reverts`,
    wideChanges > 0 && `+${wideChanges * WIDE_CHANGE} for changes across files`,
  ];
  return `risk ${scoreOf(risk)} > ${MOST_RISK} (${causes.filter(Boolean).join(', ')})`;
}

/** Tests are matched by name, as `test/a.test.js`, `a_test.go`, `tests/test_a.py` and `ATest.java` go with their source. */
function isTestOf(path: string, source: string): boolean {
  const { name } = posix.parse(path);
  const isTest = TEST_AFFIX.test(name) || TEST_FOLDER.test(path);
  return isTest && name.replace(TEST_AFFIX, '') === posix.parse(source).name;
}
