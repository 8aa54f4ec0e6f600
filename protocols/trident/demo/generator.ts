import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { runTests, section, show } from 'enbanc/demo';
import { loadSubject, SOURCE_FILE, sketchIn, TEST_FILE, withPaginate } from './probes.ts';

const PAGE_CHECK = "  requireCount('page', page);";
const SIZE_CHECK = "  requireCount('size', size);";
const LIST_CHECK = "  if (!Array.isArray(items)) throw new TypeError('items must be an array');";

/** The test that goes with each line of the function. */
const TESTS = {
  'items.slice(': ['gives one page', 'assert.deepEqual(lists.paginate([1, 2, 3], 2, 2), [3])'],
  [PAGE_CHECK]: ['refuses page 0', 'assert.throws(() => lists.paginate([], 0, 1), RangeError)'],
  [SIZE_CHECK]: ['refuses size 0', 'assert.throws(() => lists.paginate([], 1, 0), RangeError)'],
  [LIST_CHECK]: ['refuses a string', "assert.throws(() => lists.paginate('abc', 1, 1), TypeError)"],
};

/** Its first design trusts its arguments. It adds the checks once a review has asked for them. */
export async function design(brief: string): Promise<object> {
  await show('action', `Read ${SOURCE_FILE}`);
  const isChecked = brief.includes('RangeError');
  const sketch = paginate(isChecked ? [PAGE_CHECK, SIZE_CHECK] : []);
  for (const line of sketch.split('\n').slice(1)) await show('added', line);
  return {
    title: 'Paginate a list',
    design: `Add one function beside \`take\`, with tests. A page past the end is empty.\n\n\`\`\`js\n${sketch}\n\`\`\``,
    changes: isChecked ? 'Check page and size with requireCount' : undefined,
    summary: 'paginate slices one page out of a list, and checks its numbers as take does.',
    problem: 'Callers cannot ask for one page of a list',
    root_cause: 'take starts only at the first item',
    fix: 'Add paginate(items, page, size)',
    scope: 'One function and its tests',
    risk: 'Low: nothing calls it yet',
    diagram: 'page, size -> requireCount -> items.slice -> one page',
    files: [
      { path: SOURCE_FILE, change: 'add paginate' },
      { path: TEST_FILE, change: 'test it' },
    ],
    context: {
      modified_code: `${SOURCE_FILE} has take(items, count) and requireCount(name, value).`,
      checklist: ['Pages count from 1', 'Bad numbers are refused as take refuses them'],
    },
    task_type: 'new-feature',
    visual: false,
    skills: [],
    declined: [],
  };
}

/** Like a hurried agent, it drops a line of the design, and then mends what it is told about and no more. */
export async function implement(brief: string): Promise<string> {
  const feedback = section(brief, 'Why the work came back') ?? '';
  const { source } = await loadSubject();
  const isAskedFor: Record<string, boolean> = {
    [LIST_CHECK]: feedback.includes('TypeError'),
    [PAGE_CHECK]: sketchIn(brief).includes(PAGE_CHECK) || feedback.includes('RangeError'),
    [SIZE_CHECK]: feedback.includes('RangeError'),
  };
  const code = paginate(Object.keys(isAskedFor).filter((line) => isAskedFor[line] || source.includes(line)));

  await show('action', `Edit ${SOURCE_FILE}`);
  writeFileSync(SOURCE_FILE, withPaginate(source, code));
  for (const line of code.split('\n').slice(1, -1)) if (!source.includes(line)) await show('added', line);
  await addTests(code);
  return [
    `I added paginate to ${SOURCE_FILE}. Tests: ${await runTests()}.`,
    'Before: only the first items of a list could be taken.',
    'After: paginate([1, 2, 3], 2, 2) gives [3].',
  ].join('\n');
}

function paginate(checks: string[]): string {
  return [
    '/** One page of a list. Pages count from 1. */',
    'export function paginate(items, page, size) {',
    ...checks,
    '  return items.slice((page - 1) * size, page * size);',
    '}',
  ].join('\n');
}

async function addTests(code: string): Promise<void> {
  for (const [line, [name, assertion]] of Object.entries(TESTS)) {
    if (!code.includes(line) || readFileSync(TEST_FILE, 'utf8').includes(`paginate ${name}`)) continue;
    appendFileSync(TEST_FILE, `\ntest('paginate ${name}', () => {\n  ${assertion};\n});\n`);
    await show('action', `Add test "${name}"`);
  }
}
