import { expect, test } from 'vitest';
import { readChecklist } from '../../../protocols/queue/list/checklist.ts';
import { UsageError } from '../../../src/base/errors.ts';

const read = (...lines) => readChecklist(lines.join('\n'), 'tasks.md');
const column = (name, ...lines) =>
  Object.fromEntries(read(...lines).items.map((item) => [item.id, item[name]]));

function refusalOf(...lines) {
  try {
    read(...lines);
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError);
    return error.message;
  }
  throw new Error('The list was read.');
}

test('reads boxes however they are typed, and counts ticked ones in the positions', () => {
  const lines = [
    '- [x] a',
    '* [] b',
    '+\u00a0[\u00a0]\u00a0c',
    '1. [X] d',
    '2) [ ]e',
    '-[ ] f',
    '- [x](a.md) link',
    '- [ ]',
  ];
  expect(column('text', ...lines)).toEqual({ 2: 'b', 3: 'c', 5: 'e', 6: 'f' });
  expect(read(...lines).ticked).toEqual(['1', '4']);
  expect(read('- [x] a')).toEqual({ items: [], ticked: ['1'], preamble: '' });
});

test.each([
  ['T014 [P] [US1] Add it', 'T014', '[US1] Add it'],
  ['[P] **T014**: Add it', 'T014', 'Add it'],
  ['**T014 Add it**', 'T014', '**Add it**'],
  ['[T014](https://example.com/14) - Add it', 'T014', 'Add it'],
  ['**AUTH-3** Add `[P]`', 'AUTH-3', 'Add `[P]`'],
  ['Task 3: Add it', '3', 'Add it'],
  ['S3 uploads', '1', 'S3 uploads'],
  ['UTF-8 names', '1', 'UTF-8 names'],
  ['404 page', '1', '404 page'],
  ['Add \x1b[31mit <!-- secretly -->', '1', 'Add it'],
])('the title %j has the id %s', (title, id, text) => {
  expect(column('text', `- [ ] ${title}`)).toEqual({ [id]: text });
});

test('takes other labels for ids when most tasks have one', () => {
  expect(column('needs', '- [ ] DB-1 a', '- [ ] UI-1 b after DB-1')).toEqual({
    'DB-1': [],
    'UI-1': ['DB-1'],
  });
  expect(column('needs', '- [ ] 1.1 a', '- [ ] 1.2 b (depends on 1.1)')).toEqual({ 1.1: [], 1.2: ['1.1'] });
});

test('finds no task in front matter, code, comments or quotes', () => {
  const hidden = [
    '---',
    'tags:',
    '- [ ] a',
    '---',
    '````md',
    '```',
    '- [ ] b',
    '````',
    '<!--',
    '',
    '- [ ] c',
    '-->',
    '> - [ ] d',
  ];
  expect(
    column('line', ...hidden, '', '- [ ] Strip `<!--`', '- [ ] Strip <!-- too', '', '- [ ] -->'),
  ).toEqual({ 1: 15, 2: 16, 3: 18 });
});

test('gives a task its headings, their prose, and all that is nested in it', () => {
  const { items, preamble } = read(
    ...[
      '# Shop',
      'Use pnpm.',
      '- [ ] Add tax',
      '  to the cart',
      '  - [x] Rates',
      '',
      '  ```',
      '- [ ] code',
      '  ```',
    ],
    ...['## Site', 'Keep it fast.', '- Pages', '  - [ ] Add a footer', '- [ ] Add a logo'],
  );
  expect(preamble).toBe('# Shop\nUse pnpm.');
  expect(items.map(({ detail }) => detail)).toEqual([
    '# Shop\n\n  to the cart\n  - [x] Rates\n\n  ```\n- [ ] code\n  ```',
    '# Shop\n\n## Site\nKeep it fast.\n\n- Pages',
    '# Shop\n\n## Site\nKeep it fast.',
  ]);
});

test('a section is one task, and boxes outside the sections are none', () => {
  const { items, ticked } = read(
    ...[
      '- [ ] Reviewed',
      '### Task 1: Model',
      '- [x] a',
      '### Task 2 - View',
      '- [x] a',
      '#### Tests',
      '- [ ] b',
    ],
    ...[
      '### Task 3: Docs ✅',
      '### ~~Task 4~~',
      '### Task 5',
      'Mark it as done',
      '**Depends on:**',
      '- Task 1',
      '- Task 2: View',
    ],
    ...['## Later', '- [ ] Ship'],
  );
  expect(ticked).toEqual(['1', '3', '4']);
  expect(items).toMatchObject([
    { id: '2', text: 'View', detail: '- [x] a\n#### Tests\n- [ ] b', line: 4, after: [] },
    { id: '5', text: 'Mark it as done', needs: ['2'] },
  ]);
});

test('a heading with an id is a task, unless the boxes have such ids', () => {
  const sections = [
    '### T001 [P]: a',
    '- [ ] T001.1 b',
    '### TASK-2 c',
    '- **Dependencies**: T001 (the model)',
  ];
  expect(column('needs', ...sections)).toEqual({ T001: [], 'TASK-2': ['T001'] });
  expect(column('text', '- [ ] T001 a', '- [ ] T002 b', '### T001 in depth')).toEqual({
    T001: 'a',
    T002: 'b',
  });
});

test('finds a box behind what a paste left unseen', () => {
  expect(column('text', '- [ ] a', '\x1b[1;32m- [ ] b\x1b[0m', '\u200b- [ ] c')).toEqual({
    1: 'a',
    2: 'b',
    3: 'c',
  });
});

test('finds a box that a formatter has escaped, or that stands behind a word processor’s bullet', () => {
  const lines = [
    '- \\[ ] a',
    '* \\[x\\] b',
    '1. \\[ \\] c',
    '— [ ] d',
    '▪ [ ] e',
    '  ☐ a step',
    '',
    '\\[x\\]',
  ];
  expect(column('text', ...lines)).toEqual({ 1: 'a', 3: 'c', 4: 'd', 5: 'e' });
  expect(read(...lines).ticked).toEqual(['2']);
});

const EARLIER = ['- [ ] T001 a', '- [ ] T002 b', '- [ ] T003 c', '  - [ ] T003a step', '- [x] T004 d'];

test.each([
  ['Do (depends on T001, T002)', 'Do', ['T001', 'T002']],
  ['Do *(Depends on **T1** and `T3`)* now', 'Do now', ['T001', 'T003']],
  ['Do, depends on: 2', 'Do', ['T002']],
  ['Do it. Depends on T002. Then rest.', 'Do it. Then rest.', ['T002']],
  ['Do after T3', 'Do', ['T003']],
  ['Do [blocked by T001–T004]', 'Do', ['T001', 'T002', 'T003']],
  ['Do (depends on T001-003)', 'Do', ['T001', 'T002', 'T003']],
  ['Do (depends on T001 for the model and T002)', 'Do', ['T001', 'T002']],
  ['Do (depends on T003a, T004)', 'Do', ['T003']],
  ['Do (depends on T001; blocks T002)', null, ['T001']],
  ['Do\n  - **Depends on**: T002', 'Do', ['T002']],
  ['Do\n  it (depends on T001,\n  T002)', 'Do', ['T001', 'T002']],
  ['Do\n  - After T002, this can go.\n  - T003 depends on T001', 'Do', []],
  ['Handle the case where the result depends on the locale', null, []],
  ['Retry after 3 seconds, and give up after 2', null, []],
  ['The upload depends on S3 (requires 3.11)', null, []],
  ['It no longer depends on T001', null, []],
  ['Parse `depends on T009`', null, []],
])('the dependencies of %j', (title, text, needs) => {
  expect(read(...EARLIER, `- [ ] T005 ${title}`).items.at(-1)).toMatchObject({ text: text ?? title, needs });
});

test('orders tasks by phases and [P] marks, and not at all without them', () => {
  expect(column('after', '## Now', '- [ ] a', '## Later', '- [ ] b')).toEqual({ 1: [], 2: [] });
  expect(
    column(
      'after',
      '## Phase 1',
      '- [ ] a',
      '- [ ] b',
      '## Phase 2',
      '- [x] c',
      '## Phase 3',
      '- [ ] d',
      '### More',
      '- [ ] e',
    ),
  ).toEqual({ 1: [], 2: [], 4: ['1', '2'], 5: ['1', '2'] });
  expect(
    column(
      'after',
      '## Phase 1',
      '- [ ] a',
      '- [ ] [P] b',
      '- [ ] [P] c',
      '## Phase 2',
      '- [ ] [P] d',
      '- [ ] e',
      '- [ ] f',
    ),
  ).toEqual({ 1: [], 2: ['1'], 3: ['1'], 4: ['2', '3'], 5: ['4'], 6: ['5'] });
});

test.each([
  [['# Notes'], 'tasks.md:1: the file has no task.'],
  [['- [ ] T1 a', '- [x] T01 b'], 'tasks.md:2: the task on line 1 has the id T01 too.'],
  [['- [ ] a', '', '  Depends on: T9'], 'tasks.md:3: task 1 depends on T9, but no task'],
  [['- [ ] a (depends on US1)'], 'tasks.md:1: task 1 depends on US1, but no task'],
  [['- [ ] a (after 1)'], 'tasks.md:1: task 1 waits for itself.'],
  [['- [ ] a (after 2)', '- [ ] b (after 1)'], 'tasks.md:1: task 1 waits for 2, which waits for 1. Take one'],
  [
    ['- [ ] [P] a', '- [ ] b (after 3)', '- [ ] c'],
    'tasks.md:2: task 2 waits for 3, which waits for 2. Phases',
  ],
  [['- [ ] a', '```', '- [ ] b'], 'tasks.md:2: this code fence is never closed'],
  [['- [ ] a', '<!--', '- [ ] b'], 'tasks.md:2: this comment is never closed'],
  [['- [ ] a', '- ☐ b'], 'tasks.md:2: ☐ is not a Markdown box.'],
  [['- [ ] a', '☐ b'], 'tasks.md:2: ☐ is not a Markdown box.'],
  [['- [~] a'], 'tasks.md:1: the box [~] is neither open nor ticked.'],
])('refuses %j', (lines, message) => {
  expect(refusalOf(...lines)).toContain(message);
});

test('follows a chain of 10,000 tasks, and tells of a cycle in it briefly', () => {
  const chain = Array.from({ length: 9999 }, (_, index) => `- [ ] Step (depends on ${index + 2})`).join('\n');
  expect(read(chain, '- [ ] Last').items).toHaveLength(10_000);
  expect(refusalOf(chain, '- [ ] Last (depends on 1)')).toContain('9994 more in turn');
});
