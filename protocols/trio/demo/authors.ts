import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { runTests, show } from 'enbanc/demo';
import { commit, git, given, log, read, SLICE, SOURCE_FILE, TEST_FILE, write } from './mailbox.ts';

const GUARD = "  if (!/^(\\d+[hms])+$/.test(text)) throw new RangeError('not a duration: ' + text);";
const SIGNATURE = 'export function parseDuration(text) {';
const FIRST_DRAFT = `
/** "1h30m" gives 5400. */
${SIGNATURE}
  const parts = [...text.matchAll(/(\\d+)([hms])/g)];
  return parts.reduce((sum, [, count, unit]) => sum + count * SECONDS[unit], 0);
}
`;

export async function scout(): Promise<string> {
  await show('command', 'git grep -n "function\\|test("');
  const places = git('grep', '-n', '-E', 'export function|^test\\(', '--', 'src', 'test').split('\n');
  for (const place of places)
    await show(
      'speech',
      place.replace(/(, \(\) =>)? \{$/, (_, callback) => (callback ? ')' : '')),
    );
  return places.join('\n');
}

export async function plan(): Promise<string> {
  await show('action', 'Read GOAL.md');
  await show('speech', `One slice will do: ${SLICE}.`);
  await write(
    'PLAN.md',
    `# Plan — iteration ${given.TRIO_ITERATION}

Add parseDuration beside formatMinutes, with tests.

## Verification standard
mode: implement-then-smoke

| ref | input / action / preconditions | expected observable | evidence / when | result |
|---|---|---|---|---|
| GOAL | parseDuration("1h30m") | 5400 | a run at the pinned revision | unverified |
| GOAL | parseDuration("soon") | RangeError | a run at the pinned revision | unverified |

\`\`\`yaml
slices:
  - id: ${SLICE}
    writes: [${SOURCE_FILE}, ${TEST_FILE}]
    reads: []
    status: planned
    iteration: 1
\`\`\``,
  );
  await write(
    'BUILDER_TASK.md',
    `DELEGATE: YES\nAdd parseDuration to ${SOURCE_FILE}, and test it in ${TEST_FILE}.`,
  );
  return `Planned the slice ${SLICE}.`;
}

/** Like a hurried agent, it builds the happy path and forgets the rest. */
export async function build(): Promise<string> {
  await show('action', `Edit ${SOURCE_FILE}`);
  if (!readFileSync(SOURCE_FILE, 'utf8').includes(SIGNATURE)) {
    appendFileSync(SOURCE_FILE, FIRST_DRAFT);
    for (const line of FIRST_DRAFT.trim().split('\n').slice(1)) await show('added', line);
  }
  await addTest('adds up its parts', "assert.equal(duration.parseDuration('1h30m'), 5400)");
  const tests = await runTests();
  await commit(`slice(${SLICE}): add parseDuration`, SOURCE_FILE, TEST_FILE);
  log('builder', `${SLICE}: added parseDuration; ${tests}`);
  return `Added parseDuration. Tests: ${tests}.`;
}

export async function review(): Promise<string> {
  await show('command', 'git show --stat');
  await show('speech', git('show', '--shortstat', '--format='));
  const tests = await runTests();
  await write('PLAN.md', read('PLAN.md').replace('status: planned', 'status: complete'));
  const sections = `## What was done\nAdded parseDuration.\n\n## How I verified it\nnode --test: ${tests}.`;
  await write('REPORT.md', `# Report — iteration ${given.TRIO_ITERATION}\n\n${sections}`);
  log('lead', `${SLICE} is built; ${tests}`);
  return `The slice is built as planned. Tests: ${tests}.`;
}

export async function repair(): Promise<string> {
  await show('speech', 'Only the two files of the verdict.');
  await show('action', `Edit ${SOURCE_FILE}`);
  const source = readFileSync(SOURCE_FILE, 'utf8');
  if (!source.includes(GUARD)) {
    writeFileSync(SOURCE_FILE, source.split(SIGNATURE).join(`${SIGNATURE}\n${GUARD}`));
    await show('added', GUARD);
  }
  await addTest('refuses other text', "assert.throws(() => duration.parseDuration('soon'), RangeError)");
  const tests = await runTests();
  await commit(`slice(${SLICE}): refuse text that is no duration`, SOURCE_FILE, TEST_FILE);
  log('repair', `parseDuration checks its text; ${tests}`);
  return `parseDuration now throws a RangeError. Tests: ${tests}.`;
}

async function addTest(name: string, assertion: string): Promise<void> {
  if (readFileSync(TEST_FILE, 'utf8').includes(name)) return;
  appendFileSync(TEST_FILE, `\ntest('parseDuration ${name}', () => {\n  ${assertion};\n});\n`);
  await show('action', `Add test "${name}"`);
}
