import { isAbsolute } from 'node:path';
import type { Reader, ReaderContext } from '../reader.ts';
import { fullName, MAX_NAMES, Tally } from '../tally.ts';
import { TapPoints } from './tap-points.ts';

const SUMMARY_KEYS = ['tests', 'suites', 'pass', 'fail', 'cancelled', 'skipped', 'todo', 'duration_ms'];
const SUMMARY_LINE = /^([#ℹ]) ([a-z_]+) (\d[\d.]*)$/;
const SPEC_LINE = /^( *)([▶✔✖]) (.+?)( \([\d.]+ms\)( # .*)?)?$/;
const POSITION = /:\d+:\d+$/;
const MAX_DEPTH = 50;

/** What one reporter has shown of a run. Until the summary, `ran` holds what must be taken off the total. */
interface Run {
  tally: Tally;
  summary: number[];
}

/** node:test's TAP and spec reporters. The numbers come from the summary, and the names from the lines around it. */
export function nodeTestReader({ place, report }: ReaderContext): Reader {
  let tap = newRun();
  let spec = newRun();
  /** A run that has had its summary. The spec reporter lists its failures after that. */
  let ended: Tally | undefined;
  let lastSummary = '';
  let suites: string[] = [];
  /** The list of failures gives each one's file but not its suites, so those are kept from the tree. */
  const failedInTree: { name: string; suites: string[] }[] = [];
  let listedFile: string | undefined;

  const points = new TapPoints(({ isOk, name, parents, isNested, hasChildren, isExcused, details }) => {
    if (isExcused) return;
    const mayBeFile = !isNested && !hasChildren && details.type !== 'suite';
    if (mayBeFile && (details.exitCode !== undefined || isTestFile(name))) {
      countFile(tap, name, isOk);
    } else if (!isOk && details.failureType !== 'subtestsFailed') {
      const file = details.location && place.path(details.location.replace(POSITION, ''));
      tap.tally.name(fullName(file, ...parents, name));
    }
  });

  function countFile({ tally }: Run, file: string, isOk: boolean): void {
    tally.ran--;
    if (!isOk) tally.name(place.path(file));
  }

  function readSpec(line: string): void {
    if (line.startsWith('test at ')) listedFile = place.path(line.slice(8).replace(POSITION, ''));
    const [, indent = '', mark, name, timing, excuse] = SPEC_LINE.exec(line) ?? [];
    if (name === undefined) return;
    if (listedFile !== undefined) {
      if (mark === '✖' && !excuse) nameListed(listedFile, name);
      listedFile = undefined;
      return;
    }
    const depth = indent.length / 2;
    const closesSuite = suites[depth] === name;
    if (mark === '▶' && !timing) suites = [...suites.slice(0, Math.min(depth, MAX_DEPTH)), name];
    else if (closesSuite) suites = suites.slice(0, depth);
    else if (excuse) return;
    else if (depth === 0 && timing && isTestFile(name)) countFile(spec, name, mark === '✔');
    else if (mark === '✖' && failedInTree.length < 5 * MAX_NAMES) {
      failedInTree.push({ name, suites: suites.slice(0, depth) });
    }
  }

  function nameListed(file: string, name: string): void {
    // A file that did not load has its name already.
    if (file === place.path(name)) return;
    const index = failedInTree.findIndex((failed) => failed.name === name);
    const [failed] = index === -1 ? [] : failedInTree.splice(index, 1);
    ended?.name(fullName(file, ...(failed?.suites ?? []), name));
  }

  function readSummary(run: Run, key: string, value: number): void {
    if (key === 'tests') run.summary = [];
    if (key !== SUMMARY_KEYS[run.summary.length] || run.summary.push(value) < SUMMARY_KEYS.length) return;
    const [, , pass = 0, fail = 0, cancelled = 0] = run.summary;
    // Two reporters may write the same run to one output. No two runs take the same nanoseconds.
    const isRepeated = `${run === tap ? 'spec' : 'tap'} ${run.summary}` === lastSummary;
    lastSummary = `${run === tap ? 'tap' : 'spec'} ${run.summary}`;
    if (run === tap) tap = newRun();
    else spec = newRun();
    if (isRepeated) return;
    flush();
    ended = run.tally;
    ended.ran += pass + fail + cancelled;
    ended.failures = fail + cancelled;
  }

  function flush(): void {
    if (ended) report('node:test', ended);
    ended = undefined;
  }

  return {
    read(line) {
      if (points.read(line)) return;
      if (line.startsWith('TAP version ')) tap = newRun();
      const [, mark, key, value] = SUMMARY_LINE.exec(line) ?? [];
      if (key) readSummary(mark === '#' ? tap : spec, key, Number(value));
      else readSpec(line);
    },
    end: flush,
  };
}

/** Whether a test's name is the path of a test file. node:test makes up such a test for a file that reports none. */
export function isTestFile(name: string): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name)) return false;
  if (isAbsolute(name)) return true;
  return /^\S*\//.test(name) || (!name.includes(' ') && /(^|[._-])(test|spec)s?[._-]/.test(name));
}

function newRun(): Run {
  return { tally: new Tally(), summary: [] };
}
