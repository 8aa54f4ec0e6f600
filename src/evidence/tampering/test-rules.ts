import { type Alarm, counted, type Edit, listNames } from './alarm.ts';
import { hasTestName, testLanguageOf } from './languages.ts';
import { essence } from './source.ts';
import { readTestFile, type Skip, type TestCase, type TestFile } from './test-file.ts';

type Comparison = { edit: Edit; before: TestFile; after: TestFile };
type Placed = { file: Comparison; test: TestCase };

/** How a test is found again, from the surest way to the loosest. The last is a test that was renamed. */
const LIKENESSES: ((old: Placed, now: Placed) => boolean)[] = [
  (old, now) => old.test.name === now.test.name && old.test.body === now.test.body,
  (old, now) => old.test.name === now.test.name && old.file === now.file,
  (old, now) => old.test.name === now.test.name,
  (old, now) => old.test.body !== '' && now.test.body.includes(old.test.body),
];

/** A new test may be for one platform, expect a panic or end by itself. The same silences an old one. */
const ORDINARY_WHEN_NEW = /go:build|should_panic|[eE]xit\(/;

/** All changed files are compared as one, so that what only moved raises no alarm. */
export function findTestAlarms(edits: Edit[]): Alarm[] {
  const files = edits.map(compare);
  const successors = matchTests(files);
  const oldAssertions = files.flatMap(({ before }) => assertionsOf(before));
  const newAssertions = files.flatMap(({ after }) => assertionsOf(after));
  const vanished = new Set(without(oldAssertions, newAssertions));
  const oldSkips = files.flatMap(({ before }) => before.skips.map(skipKey));
  return files.flatMap((file) => [
    ...deletedTests(file, successors),
    ...fewerAssertions(file, successors, vanished),
    ...addedSkips(file, successors, oldSkips),
  ]);
}

function compare(edit: Edit): Comparison {
  const after = readTestFile(edit.after);
  // A runner that went by the old name will not find the file under its new one.
  const lostItsName =
    edit.before && edit.after && hasTestName(edit.before.path) && !hasTestName(edit.after.path);
  const isHidden = lostItsName && !/\.rs$|__tests__\//.test(edit.after?.path ?? '');
  return { edit, before: readTestFile(edit.before), after: isHidden ? { ...after, cases: [] } : after };
}

function matchTests(files: Comparison[]): Map<TestCase, TestCase> {
  const olds = files.flatMap((file) => file.before.cases.map((test) => ({ file, test })));
  const unclaimed = files.flatMap((file) => file.after.cases.map((test) => ({ file, test })));
  const successors = new Map<TestCase, TestCase>();
  for (const isLike of LIKENESSES) {
    for (const old of olds.filter(({ test }) => !successors.has(test))) {
      const successor = take(unclaimed, (now) => isLike(old, now));
      if (successor !== undefined) successors.set(old.test, successor.test);
    }
  }
  return successors;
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
function fewerAssertions(
  file: Comparison,
  successors: Map<TestCase, TestCase>,
  vanished: Set<string>,
): Alarm[] {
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
  const losses = pairs.flatMap(({ old, now, ...pair }) => {
    const gone = without(old, now).filter((assertion) => vanished.has(assertion));
    const fresh = without(now, old);
    return gone.length > fresh.length ? [{ ...pair, gone, fresh }] : [];
  });
  if (losses.length === 0) return [];
  const count = losses.reduce((sum, { gone, fresh }) => sum + gone.length - fresh.length, 0);
  return [
    {
      kind: 'fewer-assertions',
      path: edit.before.path,
      summary: `Removes ${counted(count, 'assertion')} from ${listNames(losses.map(({ name }) => name))}`,
      evidence: losses.flatMap(({ name, gone, fresh }) => [name, ...gone, '->', ...fresh]),
      place: { side: 'before', spans: losses.flatMap(({ spans }) => spans) },
    },
  ];
}

/** Each old skip accounts for one that is there now, and is used up by it. */
function addedSkips(file: Comparison, successors: Map<TestCase, TestCase>, oldSkips: string[]): Alarm[] {
  const { edit, after } = file;
  const added = after.skips
    .filter((skip) => take(oldSkips, (key) => key === skipKey(skip)) === undefined)
    .filter((skip) => !ORDINARY_WHEN_NEW.test(skip.mark) || concernsOldTest(skip, file, successors));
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

/** A mark without a target is on the whole file. */
function concernsOldTest({ target }: Skip, file: Comparison, successors: Map<TestCase, TestCase>): boolean {
  const oldTests = [...successors.values()].filter((test) => file.after.cases.includes(test));
  if (target !== '') return oldTests.some(({ name }) => name === target);
  return oldTests.length + file.before.looseAssertions.length > 0;
}

function skipKey({ mark, target }: Skip): string {
  return essence(`${mark} ${target}`);
}

function assertionsOf({ cases, looseAssertions }: TestFile): string[] {
  return [...cases.flatMap(({ assertions }) => assertions), ...looseAssertions];
}

/** What is left of a list when each item of the other takes away one equal to it. */
function without(items: string[], others: string[]): string[] {
  const left = [...others];
  return items.filter((item) => take(left, (other) => other === item) === undefined);
}

function take<Item>(items: Item[], isWanted: (item: Item) => boolean): Item | undefined {
  const place = items.findIndex(isWanted);
  return place === -1 ? undefined : items.splice(place, 1)[0];
}
