import fc from 'fast-check';
import { HTTPException } from 'hono/http-exception';
import { expect, test } from 'vitest';
import { decide } from '../../../protocols/triad/decision.ts';
import {
  isClosingDocument,
  nameDocuments,
  reviewDocuments,
  reviewerMayWrite,
} from '../../../protocols/triad/documents.ts';
import { REPLIES } from '../../../protocols/triad/replies.ts';
import { resultOf } from '../../../protocols/triad/server/pending-turns.ts';
import { PHASES, ROLES } from '../../../protocols/triad/state.ts';
import { anyOf } from '../../../src/workspace/paths.ts';
import { makeFolder, openFolder } from '../../support/repository.ts';

const SEEDED = { seed: 7, numRuns: 500 };

test('no result passes the gate beside a must-fix, a must-fix finding or a red check', () => {
  const finding = fc.record(
    {
      text: fc.constant('A fault'),
      blocking: fc.boolean(),
      class: fc.constantFrom('must-fix', 'Must Fix', 'MUST_FIX', 'needs a test', 'record-only', 'other'),
    },
    { requiredKeys: ['text'] },
  );
  const reply = fc.record({
    artifact: fc.constant('docs/review.md'),
    must_fix: fc.constantFrom(true, false, false, 'false', null),
    findings: fc.array(finding, { maxLength: 2 }),
  });
  const outcomes = new Set();
  fc.assert(
    fc.property(reply, fc.boolean(), (raw, isGreen) => {
      const { data } = REPLIES.result.safeParse(raw);
      if (!data) return;
      const candidate = { checks: [{ command: 'npm test', passed: isGreen, ending: 'exit 1' }] };
      const objects = raw.must_fix || raw.findings.some((each) => each.blocking || /^must/i.test(each.class));
      const { passed } = decide({ reply: data, excused: false }, candidate);
      expect(passed).toBe(isGreen && !objects);
      outcomes.add(passed);
    }),
    SEEDED,
  );
  expect(outcomes).toEqual(new Set([true, false]));
});

test('of all reports in all states, only the protocol’s transitions are taken', () => {
  const folder = openFolder(makeFolder());
  folder.write({ 'a.md': 'Text\n' });
  const statusOf = (phase, role, action) => {
    try {
      resultOf({ session_id: 's', action, artifact: 'a.md', must_fix: false }, role, phase, folder.dir);
      return 200;
    } catch (error) {
      return error instanceof HTTPException ? error.status : error;
    }
  };
  const table = Object.keys(PHASES).map((phase) => [
    phase,
    ...ROLES.map((role) =>
      ['request', 'fix', 'verify', 'result', 'close']
        .map((action) => statusOf(phase, role, action))
        .join(' '),
    ),
  ]);
  const NONE = '403 403 403 403 403';
  expect(table).toEqual([
    ['implementing', '200 409 403 403 403', NONE],
    ['awaiting_review', NONE, '403 403 200 409 409'],
    ['verifying', NONE, '403 403 409 200 409'],
    ['fixing', '200 200 403 403 403', NONE],
    ['closing', NONE, '403 403 409 409 200'],
    ['awaiting_human', NONE, NONE],
  ]);
});

test('documents take the day’s first free letter, and are never judged, unlike a user’s own', () => {
  const folder = openFolder(makeFolder());
  const isRecord = anyOf(reviewDocuments('docs'));
  const stamps = Array.from({ length: 28 }, () => {
    const { stamp, request, review, nextTask } = nameDocuments(folder.dir, '2030-01-02');
    expect([request, review, nextTask].map(isRecord)).toEqual([true, true, false]);
    folder.write({ [review]: 'Taken\n' });
    return stamp.slice(10);
  });
  expect([...stamps.slice(0, 2), ...stamps.slice(25)]).toEqual(['a', 'b', 'z', 'aa', 'ab']);
  expect(['docs/review-guide.md', 'docs/review-2030-01-02-notes.md'].filter(isRecord)).toEqual([]);
});

test('the reviewer may write tests and docs, and in closing only the plan and the next task', () => {
  const paths = [
    'src/a.js',
    'src/a.test.js',
    'tests/data.json',
    'docs/plan-a.md',
    'docs/conf.py',
    'README.md',
  ];
  expect(paths.filter(reviewerMayWrite('docs'))).toEqual(paths.slice(1, 5));
  expect(paths.filter((path) => isClosingDocument('docs', undefined, path))).toEqual(['docs/plan-a.md']);
  const nested = paths.map((path) => `e2e/app/${path}`);
  expect(nested.filter(reviewerMayWrite('e2e/app/docs'))).toEqual(nested.slice(1, 5));
});
