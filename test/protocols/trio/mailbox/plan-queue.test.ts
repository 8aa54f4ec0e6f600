import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDelegation, parsePlan } from '../../../../protocols/trio/mailbox/plan.ts';
import { BLANK_QUEUE, parseQueue, withFault, withRetired } from '../../../../protocols/trio/mailbox/queue.ts';

const SHA = '123e4567'.repeat(5);
const yaml = (body) => `# Title\n\`\`\`yaml\n${body}\n\`\`\`\n`;

test('slices read in both list styles, with defaults, comments and paths that YAML would refuse', () => {
  const { slices } = parsePlan(
    `writes: [prose]\n${yaml('other: 1')}${yaml(`Slices:
  # first
  - id: a-1
    writes: [app/[id].ts, *.md, "api:A"]
     Status: Planned # soon
    accepts: ["a, b", 'c']

  - id: b
    gate: true
    iteration: 2
    reads:
      - api:A
      - "x: y"`)}`,
  );
  expect(slices).toEqual([
    {
      id: 'a-1',
      writes: ['app/[id].ts', '*.md', 'api:A'],
      reads: [],
      repo: '.',
      gate: false,
      status: 'planned',
      iteration: null,
      accepts: ['a, b', 'c'],
    },
    {
      id: 'b',
      writes: [],
      reads: ['api:A', 'x: y'],
      repo: '.',
      gate: true,
      status: 'in_progress',
      iteration: 2,
      accepts: [],
    },
  ]);
  expect(
    ['DELEGATE: YES\n', '\n**Delegate:** no, since', 'I would DELEGATE: YES'].map(parseDelegation),
  ).toEqual([true, false, null]);
});

test.each([
  ['slices: soon\n  - id: a', 3],
  ['slices:\n  text\n  - id: a', 4],
  ['slices:\n  - writes: [a]', 4],
  ['slices:\n  - id: Not Kebab', 4],
  ['slices:\n  - id: a\n    owner: me', 5],
  ['slices:\n  - id: a\n    status: done', 5],
  ['slices:\n  - id: a\n    iteration: 1.5', 5],
  ['slices:\n  - id: a\n    writes: a.js', 5],
  ['slices:\n  - id: a\n    writes: [a.js\n    reads: []', 5],
  ['slices:\n  - id: a\n    gate: maybe', 5],
  ['slices:\n  - id: a\n  - id: a', 5],
])('the slices block %j is malformed at line %i', (body, line) => {
  expect(parsePlan(yaml(body))).toMatchObject({ slices: null, problems: [{ file: 'PLAN.md', line }] });
});

test('a bad queue entry is reported and dropped, and the others survive', () => {
  const retired = (slice, sha) => `  - slice: ${slice}\n    sha: ${sha}\n    at: 2026-01-01T00:00:00+01:00`;
  const fault = (id, scope, rest = 'status: open') =>
    `  - id: ${id}\n    slice: a\n    observed_at: abc1234\n    scope: ${scope}\n    reason: it fails: see #4\n      and wraps\n    ${rest}`;
  const queue = parseQueue(
    yaml(
      [
        'retired:',
        retired('a', '0'.repeat(40)),
        retired('a', SHA),
        retired('b', SHA),
        retired('b', 'abc'),
      ].join('\n'),
    ) +
      yaml(
        [
          'faults:',
          fault('f1', 'local:a,b', 'status: taken\n    status: done'),
          fault('f2', '[a, b]', 'status: wontfix'),
          fault('f3', 'design,a'),
          fault('f4', 'scope=design'),
          fault('f1', 'design'),
        ].join('\n'),
      ) +
      fault('f5', 'a'),
  );
  expect(queue.latest).toMatchObject([{ slice: 'a', sha: SHA }]);
  expect(queue.faults).toMatchObject([
    { id: 'f1', scope: ['a', 'b'], reason: 'it fails: see #4 and wraps', status: 'taken' },
    { id: 'f2', scope: ['a', 'b'], status: 'open' },
  ]);
  expect(queue.problems.map(({ line }) => line).sort((a, b) => a - b)).toEqual([14, 34, 38, 45, 49, 57]);
});

test('what is written to the queue reads back, once, and nothing else in the file changes', () => {
  const reasons = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => /\S/.test(text));
  fc.assert(
    fc.property(
      fc.constantFrom('', 'Notes\n', BLANK_QUEUE, yaml('faults: []')),
      fc.oneof(reasons, fc.lorem()),
      (start, reason) => {
        const fault = { slice: 'a', observed_at: SHA, scope: ['a b.js', 'c'], reason };
        const entry = { slice: 'a', sha: SHA, at: '2026-01-01T00:00:00Z' };
        const written = withRetired(withFault(start, fault), entry);
        expect(parseQueue(written)).toMatchObject({
          latest: [entry],
          faults: [{ ...fault, id: 'f1', reason: reason.replaceAll(/\s+/g, ' ').trim() }],
          problems: [],
        });
        expect(withRetired(withFault(written, fault), entry)).toBe(written);
        expect(written.startsWith(start.split('\n')[0])).toBe(true);
      },
    ),
  );
});

test.each([
  'slices:\n  - id: a\n    accepts:\n      - it is long\n        and wraps',
  'slices:\n  - id: a\n    writes: [*.md]\n    accepts:\n      - "it is long\n        and wraps"',
  'slices:\n- id: a\n  accepts:\n  - >-\n    it is long\n    and wraps',
  'slices:\n  - id: a\n    accepts:\n      [\n        "it is long and wraps"\n      ]',
  'slices:\n  - accepts: [it is long and wraps]\n    id: a',
  'slices:\n  -\n    id: a\n    accepts: [it is long and wraps]',
  'slices:\n  - { id: a, accepts: [it is long and wraps] }',
  '---\n"slices": [{"id": "a", "accepts": ["it is long and wraps"]}]',
])('the valid YAML %j is read, in a fence with or without a tag', (body) => {
  for (const text of [yaml(body), yaml(body).replace('yaml', '')]) {
    expect(parsePlan(text)).toMatchObject({
      slices: [{ id: 'a', accepts: ['it is long and wraps'] }],
      problems: [],
    });
  }
});
