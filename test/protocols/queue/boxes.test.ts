import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setBoxes } from '../../../protocols/queue/list/boxes.ts';
import { readChecklist } from '../../../protocols/queue/list/checklist.ts';

const set = (listed, edited, ...passed) => setBoxes(edited, readChecklist(listed, 'tasks.md').items, passed);

test('ticks a task and its steps, and keeps every other byte', () => {
  const text = '\ufeff- [] a  \r\n\t- [X] b\r\n\t- [ ] c\r\n  ```\r\n  - [ ] d\r\n  ```\r\n* [\u00a0] e';
  expect(set(text, text)).toBe(text);
  expect(set(text, text, '1')).toBe(text.replace('[] a', '[x] a').replace('[ ] c', '[x] c'));
});

test('ticks an escaped box, and leaves it escaped', () => {
  const text = '- \\[ \\] a\n- \\[ ] b\n';
  expect(set(text, text, '1', '2')).toBe('- \\[x\\] a\n- \\[x] b\n');
});

test('finds a task by its id or its text, and equal texts by their order', () => {
  const listed = '- [x] Test\n- [ ] T7 Build\n- [ ] Test\n- [ ] Test\n- [ ] Gone\n';
  const edited = '- [ ] New\n- [x] Test\n- [ ] Test\n- [x] Test\n- [ ] **T7** Build it all\n';
  expect(set(listed, edited, 'T7', '3', '5')).toBe(
    '- [ ] New\n- [x] Test\n- [x] Test\n- [ ] Test\n- [x] **T7** Build it all\n',
  );
});

test('does not take an empty box for a task whose text is below its box', () => {
  const text = '- [ ]\n- [ ]\n  Add tax\n';
  expect(set(text, text, '2')).toBe('- [ ]\n- [x]\n  Add tax\n');
});

test.each([
  '### Task 1: Docs',
  '### Task 1: Docs ✅',
  '### ✅ Task 1: Docs',
  '### [X] Task 1: Docs',
  '### [x] ✅ Task 1: Docs — DONE',
  '### ~~Task 1: Docs ✅~~ (done)',
])('gives the heading %j one form when passed, and one when not', (heading) => {
  const listed = '### Task 1: Docs\r\nWrite them.';
  const edited = `${heading}\r\nWrite them.`;
  expect(set(listed, edited)).toBe(listed);
  expect(set(listed, edited, '1')).toBe('### Task 1: Docs (done)\r\nWrite them.');
});

test('a section that has not passed keeps the user’s ticks, and never reads as ticked', () => {
  const listed = '### Task 1\n- [x] a\n- [ ] b\n';
  expect(set(listed, '### Task 1\n- [x] a\n- [x] b\n- [x] c\n')).toBe(`${listed}- [ ] c\n`);
  expect(set(listed, '### Task 1\n- [x] a\n')).toBe('### Task 1\n- [ ] a\n');
});

test('gives the same text whoever ticked what, and that text reads as what passed', () => {
  const task = fc.record({
    title: fc.constantFrom('Test', 'Build', 'Ship <!-- soon -->'),
    box: fc.constantFrom('[ ]', '[]', '[\u00a0]'),
    steps: fc.nat(2),
    hasPassed: fc.boolean(),
  });
  const ticks = fc.infiniteStream(fc.constantFrom('[x]', '[X]', null));
  fc.assert(
    fc.property(fc.array(task, { minLength: 1 }), fc.boolean(), ticks, (tasks, hasSections, stream) => {
      const text = tasks
        .map(({ title, box, steps }, index) => {
          const head = hasSections ? `## Task ${index + 1}: ${title}` : `- ${box} ${title}`;
          return `${head}\n${`  - ${box} Step\n`.repeat(steps)}`;
        })
        .join('');
      const passed = tasks.flatMap(({ hasPassed }, index) => (hasPassed ? `${index + 1}` : []));
      const result = set(text, text, ...passed);
      const edited = text.replaceAll(/\[\s?\]/g, (box) => stream.next().value ?? box);
      expect(set(text, edited, ...passed)).toBe(result);
      expect(set(text, result, ...passed)).toBe(result);
      expect(set(text, result)).toBe(text);
      expect(readChecklist(result, 'tasks.md').ticked).toEqual(passed);
    }),
  );
});
