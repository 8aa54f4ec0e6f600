import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { transcriptLines } from '../../runners/stream/transcript.ts';

const draw = (event) => transcriptLines(event, '/repo').map(stripVTControlCharacters);

const VERDICT = {
  score: 0.4,
  criterion_scores: { safety: 0.2 },
  findings: [{ text: 'Keeps "../"', line: 12 }],
  notes: [],
};
const OUTLINE = [
  'score: 0.4',
  'criterion_scores:',
  '  safety: 0.2',
  'findings:',
  '  - text: Keeps "../"',
  '    line: 12',
  'notes: none',
];

test.each([
  ['alone', JSON.stringify(VERDICT, null, 2), []],
  ['on a line after prose', `My verdict:\n${JSON.stringify(VERDICT)}`, ['My verdict:']],
  ['in a fence', `My verdict:\n\`\`\`json\n${JSON.stringify(VERDICT, null, 2)}\n\`\`\``, ['My verdict:']],
])('a JSON verdict %s is laid out for reading', (_, text, prose) => {
  expect(draw({ type: 'text', text })).toEqual([...prose, ...OUTLINE]);
});

test('control codes are dropped, also those that JSON spells as escapes', () => {
  const text = JSON.stringify({ summary: '\x1b[2Jclear\x07' });

  expect(transcriptLines({ type: 'text', text }, '/repo')).toEqual(['summary: clear']);
});

test('long output shows its end, and how the command failed', () => {
  expect(draw({ type: 'output', text: 'Exit code 1\na\nb\nc\nd\ne\nf\n', failed: true })).toEqual([
    '  … 2 more lines',
    ...['  c', '  d', '  e', '  f'],
    '  ✗ Exit code 1',
  ]);
});

test('a long command shows its start', () => {
  expect(draw({ type: 'command', command: 'cat <<END\na\nb\nEND' })).toEqual([
    '$ cat <<END',
    '  a',
    '  b',
    '  … 1 more line',
  ]);
});

test('a file is named by its path in the project', () => {
  expect(draw({ type: 'tool', name: 'Edit', subject: '/repo/src/x.js' })).toEqual(['● Edit src/x.js']);
});

test('prose breaks between words, under its own indent', () => {
  const text = 'Findings:\n  the retry loop never gives up on a dead server';
  expect(transcriptLines({ type: 'text', text }, '/', 26)).toEqual([
    'Findings:',
    '  the retry loop never',
    '  gives up on a dead',
    '  server',
  ]);
});
