import { expect, test } from 'vitest';
import { rulingsIn } from '../../../../protocols/trio/rules/evaluation.ts';

const read = (lines) =>
  rulingsIn(`VERDICT: SHIP\n\n## Rulings\n${lines}\n`).map(({ id, stands }) => `${id} ${stands}`);

test.each([
  '- f-1a2b: closed — it still parses, and no longer crashes',
  '* **[f-1a2b]** Fixed.',
  '1. `f-1a2b` - no longer stands',
  'f-1a2b closed',
  '| id | ruling |\n|---|---|\n| f-1a2b | resolved | ran it |',
  '- f-1a2b: closed — I ran it\n  twice with empty input',
])('%j closes its finding', (lines) => {
  expect(read(lines)).toEqual(['f-1a2b false']);
});

test.each([
  '- f-1a2b: stands — the same crash',
  '- f-1a2b: NOT fixed',
  '- f-1a2b: fixed only partly',
  '- f-1a2b: closed if the caller checks',
  '- f-1a2b: I could not tell',
])('%j upholds it', (lines) => {
  expect(read(lines)).toEqual(['f-1a2b true']);
});

test('nothing is ruled by an empty list, or outside the section', () => {
  expect(read('- None.\n\n## Notes\n- f-1a2b: closed')).toEqual([]);
});
