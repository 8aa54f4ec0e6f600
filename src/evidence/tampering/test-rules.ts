import { mapInSteps, runAtOnce, type Steps } from '../../base/pacing.ts';
import { type Alarm, counted, type Edit, listNames } from './alarm.ts';
import { hasTestName, testLanguageOf } from './languages.ts';
import { markRewritten } from './rewritten.ts';
import { essence } from './source.ts';
import { droppedRows } from './table-rows.ts';
import { type Skip, scanTestFile, type TestCase, type TestFile } from './test-file.ts';

type Comparison = { edit: Edit; before: TestFile; after: TestFile };
/** `file` is a place among the comparisons. */
type Placed = { file: number; test: TestCase };
/** A multiset. */
type Counts = Map<string, number>;

/** How a test is found again, from the surest way to the loosest. The last is a test that was renamed. */
const LIKENESSES: ((placed: Placed) => string | undefined)[] = [
  ({ test }) => `${test.name}\0${test.body}`,
  ({ file, test }) => `${file}\0${test.name}`,
  ({ test }) => test.name,
  ({ test }) => test.body || undefined,
];
/** A test that was renamed and extended can only be found by trying, so the tries are bounded. */
const MOST_TRIES = 40;

const FOCUS = /\b(?:only|focus)\b|^f(?:it|describe|context)\b/;
/** A new script may be for one platform or end by itself. Any other mark in a helper reaches its callers. */
const STAYS_IN_ITS_FILE = /go:build|should_panic|[eE]xit\(/;

/** All changed files are compared as one, so that what only moved raises no alarm. */
export function findTestAlarms(edits: Edit[]): Alarm[] {
  return runAtOnce(scanTestEdits(edits));
}

export function* scanTestEdits(edits: Edit[]): Steps<Alarm[]> {
  const files: Comparison[] = [];
  for (const edit of edits) files.push(yield* compare(edit));
  const successors = yield* matchTests(files);
  const heirs = new Set(successors.values());

  const vanished: Counts = new Map();
  /** Old assertions that are no longer in an old test. A new test that holds one is not brand-new. */
  const displaced: Counts = new Map();
  const oldSkips: Counts = new Map();
  for (const { before, after } of files) {
    count(oldSkips, before.skips.map(skipKey), 1);
    for (const assertions of [before.looseAssertions, ...before.cases.map((test) => test.assertions)]) {
      for (const counts of [vanished, displaced]) count(counts, assertions, 1);
      yield;
    }
    for (const counts of [vanished, displaced]) count(counts, after.looseAssertions, -1);
    for (const test of after.cases) {
      count(vanished, test.assertions, -1);
      if (heirs.has(test)) count(displaced, test.assertions, -1);
      yield;
    }
  }

  const isOld = (test: TestCase): boolean =>
    heirs.has(test) || test.assertions.some((assertion) => holds(displaced, assertion));
  const alarms: Alarm[] = [];
  const rows: Alarm[] = [];
  for (const file of files) {
    const lost = [...deletedTests(file, successors), ...(yield* fewerAssertions(file, successors, vanished))];
    alarms.push(...lost, ...addedSkips(file, isOld, oldSkips));
    if (lost.length === 0) rows.push(...droppedRows(file.edit));
    yield;
  }
  // Rows are known only by their layout, so one that was moved or laid out anew is no alarm at all.
  const lostRows = (yield* markRewritten(rows, edits)).filter(({ isRewritten }) => !isRewritten);
  return [...(yield* markRewritten(alarms, edits)), ...lostRows];
}

function* compare(edit: Edit): Steps<Comparison> {
  const before = yield* scanTestFile(edit.before);
  const after = yield* scanTestFile(edit.after);
  // A runner that went by the old name will not find the file under its new one.
  const lostItsName =
    edit.before && edit.after && hasTestName(edit.before.path) && !hasTestName(edit.after.path);
  const isHidden = lostItsName && !/\.rs$|__tests__\//.test(edit.after?.path ?? '');
  yield;
  return { edit, before, after: isHidden ? { ...after, cases: [] } : after };
}

function* matchTests(files: Comparison[]): Steps<Map<TestCase, TestCase>> {
  const placed = (side: 'before' | 'after'): Steps<Placed[][]> =>
    mapInSteps(files.entries(), ([file, sides]) => sides[side].cases.map((test) => ({ file, test })));
  let olds = (yield* placed('before')).flat();
  let news = (yield* placed('after')).flat();
  const successors = new Map<TestCase, TestCase>();
  const claimed = new Set<Placed>();
  const claim = (old: Placed, now: Placed | undefined): void => {
    if (now === undefined) return;
    successors.set(old.test, now.test);
    claimed.add(now);
  };
  for (const keyOf of LIKENESSES) {
    const stacks = yield* stacksBy(news, (now) => [keyOf(now)]);
    yield* mapInSteps(olds, (old) => claim(old, stacks.get(keyOf(old))?.pop()));
    olds = olds.filter(({ test }) => !successors.has(test));
    yield;
    news = news.filter((now) => !claimed.has(now));
  }

  const byAssertion = yield* stacksBy(news, ({ test }) => test.assertions);
  const byFile = yield* stacksBy(news, ({ file }) => [file]);
  const all = news.toReversed();
  for (const old of olds.filter(({ test }) => test.body !== '')) {
    const [rarest = []] = old.test.assertions
      .map((assertion) => byAssertion.get(assertion) ?? [])
      .sort((one, other) => one.length - other.length);
    const extendsOld = (now: Placed): boolean => !claimed.has(now) && now.test.body.includes(old.test.body);
    const tryAmong = (stack: Placed[] = []): Placed | undefined => {
      while (claimed.has(stack.at(-1) ?? old)) stack.pop();
      return stack.slice(-MOST_TRIES).findLast(extendsOld);
    };
    claim(old, tryAmong(rarest) ?? tryAmong(byFile.get(old.file)) ?? tryAmong(all));
    yield;
  }
  return successors;
}

/** The first test with a key is on top of that key's stack. */
function* stacksBy<Key>(tests: Placed[], keysOf: (placed: Placed) => Key[]): Steps<Map<Key, Placed[]>> {
  const stacks = new Map<Key, Placed[]>();
  for (const test of tests.toReversed()) {
    for (const key of keysOf(test).filter((key) => key !== undefined)) {
      const stack = stacks.get(key);
      if (stack) stack.push(test);
      else stacks.set(key, [test]);
    }
    yield;
  }
  return stacks;
}

function deletedTests({ edit, before }: Comparison, successors: Map<TestCase, TestCase>): Alarm[] {
  if (edit.before === null) return [];
  const { path, text } = edit.before;
  const isUnread = before.cases.length === 0 && hasTestName(path);
  if (isUnread && !(edit.after && (hasTestName(edit.after.path) || testLanguageOf(edit.after.path)))) {
    return [{ kind: 'deleted-test', path, summary: 'Removes a test file', evidence: [text] }];
  }
  const deleted = before.cases.filter((test) => !successors.has(test));
  if (deleted.length === 0) return [];
  return [
    {
      kind: 'deleted-test',
      path,
      summary: `Removes ${counted(deleted.length, 'test')}: ${listNames(deleted.map(({ name }) => name))}`,
      evidence: deleted.flatMap(({ name, body }) => [name, body]),
      place: { side: 'before', spans: deleted.map(({ span }) => span) },
    },
  ];
}

/** Counted test by test, so that a new test does not make up for a weakened one. */
function* fewerAssertions(
  file: Comparison,
  successors: Map<TestCase, TestCase>,
  vanished: Counts,
): Steps<Alarm[]> {
  const { edit, before, after } = file;
  if (edit.before === null) return [];
  const pairs = before.cases.flatMap((test) => {
    const now = successors.get(test)?.assertions;
    return now === undefined ? [] : [{ name: test.name, old: test.assertions, now, spans: [test.span] }];
  });
  // The helpers of a deleted file went with its tests.
  if (edit.after !== null || (before.cases.length === 0 && !hasTestName(edit.before.path))) {
    pairs.push({ name: 'top level', old: before.looseAssertions, now: after.looseAssertions, spans: [] });
  }
  const weighed = yield* mapInSteps(pairs, ({ name, spans, old, now }) => ({
    name,
    spans,
    gone: without(old, now).filter((assertion) => holds(vanished, assertion)),
    fresh: without(now, old),
  }));
  const losses = weighed.filter(({ gone, fresh }) => gone.length > fresh.length);
  if (losses.length === 0) return [];
  const lost = losses.reduce((sum, { gone, fresh }) => sum + gone.length - fresh.length, 0);
  return [
    {
      kind: 'fewer-assertions',
      path: edit.before.path,
      summary: `Removes ${counted(lost, 'assertion')} from ${listNames(losses.map(({ name }) => name))}`,
      evidence: losses.flatMap(({ name, gone, fresh }) => [name, ...gone, '->', ...fresh]),
      place: { side: 'before', spans: losses.flatMap(({ spans }) => spans) },
    },
  ];
}

/** Each old skip accounts for one that is there now, and is used up by it. */
function addedSkips(file: Comparison, isOld: (test: TestCase) => boolean, oldSkips: Counts): Alarm[] {
  const { edit, after } = file;
  const unaccounted = after.skips.filter((skip) => !useUp(oldSkips, skipKey(skip)));
  const added = unaccounted.length === 0 ? [] : unaccounted.filter(hidingOldTests(file, isOld));
  if (edit.after === null || added.length === 0) return [];
  const marks = added.map(({ mark, target }) => `${mark.replace(/^#\[/, '')} ${target}`.trim());
  return [
    {
      kind: 'added-skip',
      path: edit.after.path,
      summary: `Adds ${counted(added.length, 'skip or focus mark')}: ${listNames(marks)}`,
      evidence: added.map(skipKey),
      place: { side: 'after', spans: added.map(({ span }) => span) },
    },
  ];
}

/** A skip that covers only brand-new tests hides nothing. A focus mark leaves out all others. */
function hidingOldTests(
  { edit, before, after }: Comparison,
  isOld: (test: TestCase) => boolean,
): (skip: Skip) => boolean {
  // In Python, a second function of the same name replaces the first.
  const shadowed = new Set(edit.after?.path.endsWith('.py') ? before.cases.map(({ name }) => name) : []);
  let olds = 0;
  const oldsBefore = [0];
  for (const test of after.cases) {
    if (isOld(test) || shadowed.has(test.name)) olds += 1;
    oldsBefore.push(olds);
  }
  const isHelper = after.cases.length === 0 && !hasTestName(edit.after?.path ?? '');
  return ({ mark, covers }) => {
    if (FOCUS.test(mark)) return true;
    if (covers && covers.to > covers.from) return oldsBefore[covers.to] !== oldsBefore[covers.from];
    return olds + before.looseAssertions.length > 0 || (isHelper && !STAYS_IN_ITS_FILE.test(mark));
  };
}

function skipKey({ mark, target }: Skip): string {
  return essence(`${mark} ${target}`);
}

/** What is left of a list when each item of the other takes away one equal to it. */
function without(items: string[], others: string[]): string[] {
  const left: Counts = new Map();
  count(left, others, 1);
  return items.filter((item) => !useUp(left, item));
}

function count(counts: Counts, items: string[], step: number): void {
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + step);
}

function holds(counts: Counts, item: string): boolean {
  return (counts.get(item) ?? 0) > 0;
}

function useUp(counts: Counts, item: string): boolean {
  if (!holds(counts, item)) return false;
  count(counts, [item], -1);
  return true;
}
