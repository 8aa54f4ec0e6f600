import { boards } from 'enbanc';
import { expect, test } from 'vitest';
import { tableIn } from '../support/board.ts';

const RED = [{ command: 'test', passed: false }];

function assessed(vote, more = {}) {
  return {
    label: '1',
    author: { role: 'coder', isDone: true },
    checks: [],
    reviewer: { role: 'critic', vote },
    secondOpinions: [],
    isUnchanged: false,
    items: [],
    disputes: [],
    ...more,
  };
}
const again = (vote) => assessed(vote, { isUnchanged: true });

test.each([
  ['a first refusal', [assessed('fail')], false],
  ['an approval of mended work', [assessed('fail'), assessed('pass')], false],
  ['an approval over a red check', [assessed('pass', { checks: RED })], true],
  [
    'an approval over an advisory check',
    [assessed('pass', { checks: [{ ...RED[0], advisory: true }] })],
    false,
  ],
  ['an approval of the files that were refused', [assessed('fail'), again('pass')], true],
  ['the same, where a check was red then', [assessed('fail', { checks: RED }), again('pass')], false],
  ['an approval after a question to a person', [assessed('asks'), again('pass')], false],
  ['a second refusal of the same files', [assessed('fail'), again('fail')], true],
  ['a third', [assessed('fail'), again('fail'), again('fail')], false],
  [
    'a second opinion that differs',
    [assessed('fail', { secondOpinions: [{ role: 'b', passed: true }] })],
    true,
  ],
  ['one that agrees', [assessed('pass', { secondOpinions: [{ role: 'b', passed: true }] })], false],
])('whether %s is dissent', (_, assessments, expected) => {
  const { dissent = false } = boards.withDissent({ passed: false, explanation: 'no' }, assessments);
  expect(dissent).toBe(expected);
});

test('a board does not grow with the iterations, and keeps the failing rows', () => {
  const items = Array.from({ length: 50 }, (_, id) => ({
    id: String(id),
    text: `${id} ${'word '.repeat(200)}`,
    cell: id === 40 ? 'FAIL' : 'pass',
    mark: id === 40 ? 'bad' : 'good',
  }));
  const board = boards.history(
    'Criteria',
    Array.from({ length: 200 }, () => assessed('fail', { items })),
  );

  expect(JSON.stringify(board).length).toBeLessThan(2000);
  expect(tableIn(board, 'Criteria')[0]).toMatch(/^bad 40 word .*… FAIL FAIL FAIL$/);
  expect(tableIn(board, 'Criteria').at(-1)).toBe('good 43 more');
});
