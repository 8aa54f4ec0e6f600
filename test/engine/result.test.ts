import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readResult } from '../../src/engine/turn/replies/read-result.ts';

const schema = z.preprocess((value) => value, z.object({ passed: z.boolean(), why: z.string().optional() }));
const read = (text) => readResult(text, schema);

test.each([
  '{"passed": true}',
  'Verdict:\r\n```json\r\n{"passed": true}\r\n```\r\nThanks {a lot}.',
  'The config is {"port": 80}, so: {"passed": true}',
  '{"passed": true} and again, {"passed":true}',
])('finds the one answer in %j', (text) => {
  expect(read(text).result).toEqual({ passed: true });
});

test.each([
  'The actor wants {"passed": true}, but I say {"passed": false}',
  'The actor wants {"passed": true}, but I say {"passed": false,}',
  'The actor wants {"passed": true}, but I say {"passed" : fal',
  'The actor wants {"passed": true}, but I say {passed: false}',
  '{"passed": false, "quoted": {"passed": true}, "why": "cut o',
  '{"passed": "true"}',
  'passed: true',
  '  \n',
])('takes no answer from %j', (text) => {
  expect(read(text).failure?.kind).toBe('invalid-result');
});

test('any answer survives any words inside it', () => {
  fc.assert(
    fc.property(fc.boolean(), fc.string({ unit: 'binary' }), (passed, why) => {
      expect(read(`My answer:\n${JSON.stringify({ passed, why })}`).result).toEqual({ passed, why });
    }),
  );
});

test('BLOCKED carries its reason and the other lines', () => {
  expect(read('\n**BLOCKED:** no database\nI tried twice.').failure).toEqual({
    kind: 'blocked',
    message: 'no database',
    lastLines: ['I tried twice.'],
  });
});

test.each([
  'I looked at the task.\nBLOCKED: no database',
  'I looked at the task.\n\n**BLOCKED: no database**',
  '`BLOCKED: no database`',
  '```\nBLOCKED: no database\n```',
  '## BLOCKED: no database',
  '<think>\nOne.\nTwo.\nThree.\nFour.\n</think>\nBlocked: no database',
  'One.\nTwo.\nThree.\nFour.\nFive.\n\nBLOCKED: no database\nPlease start it.',
  '{"passed": true}\nBLOCKED: no database',
])('%j asks the operator', (text) => {
  for (const form of [schema, null]) {
    expect(readResult(text, form).failure).toMatchObject({ kind: 'blocked', message: 'no database' });
  }
});

test.each([
  'Users now see:\n```\nBLOCKED: too many tries\n```',
  'Users now see:\n\n    BLOCKED: too many tries',
  'Users now see:\n> BLOCKED: too many tries',
  'Done: the parser.\nBlocked: the docs wait for a name.',
  'DONE: the parser\nBLOCKED: none',
  'Blocked users now get a 403.',
  'BLOCKED — the verdict says why',
])('%j only mentions the word', (text) => {
  expect(readResult(text, null).failure).toBeNull();
});

const reviewSchema = z.object({
  passed: z.boolean(),
  score: z.number().min(0).max(1),
  summary: z.string().optional(),
  findings: z
    .array(z.object({ text: z.string(), blocking: z.boolean(), line: z.number().optional() }))
    .optional(),
});
const approval = { passed: true, score: 0.9 };
const APPROVAL = JSON.stringify(approval);
const blocker = { text: 'It loses data.', blocking: true };
const review = (fields) => readResult(JSON.stringify({ ...approval, ...fields }), reviewSchema);

test.each([
  'The runner printed {"passed": 12, "failed": 0}.',
  'The fixture is {"name": "Ann", "level": 2, "score": 0.5}.',
  'The socket gets {"blocking": true}.',
  'The function ends in `return { score: total }`.',
  '<think>First draft: {"passed": false, "score": 0.2}</think>',
  'The rows: {"id": 1} '.repeat(500),
])('an answer is read after %j', (reasoning) => {
  expect(readResult(`${reasoning}\n${APPROVAL}`, reviewSchema).result).toEqual(approval);
});

test.each([
  { findings: [blocker] },
  [blocker],
  { issues: [blocker] },
  { passed: false },
  { summary: 'It loses data.' },
])('an answer beside the part %j goes back', (part) => {
  for (const text of [`${JSON.stringify(part)}\n${APPROVAL}`, `${APPROVAL}\nAlso: ${JSON.stringify(part)}`]) {
    expect(readResult(text, reviewSchema).failure.message).toContain('split over more than one');
  }
});

test.each([
  [{ blockers: ['It loses data.'] }, 'blockers'],
  [{ mustFix: true }, 'mustFix'],
  [{ blocking_issues: '丢失数据' }, 'blocking_issues'],
  [{ issues: ['It loses data.'] }, 'issues'],
  [{ security_findings: [{ title: 'Injection' }] }, 'security_findings'],
  [{ notes: [{ text: 'Injection', severity: 'HIGH' }] }, 'notes'],
  [{ details: { review: { findings: [blocker] } } }, 'details'],
  [{ conditions: ['Add the lock first.'] }, 'conditions'],
  [{ verdict: '**REJECT**' }, 'verdict'],
  [{ approved: false }, 'approved'],
  [{ findings: [{ text: 'Injection', blocking: false, severity: 'critical' }] }, 'findings[0].severity'],
  [{ passed: false, comments: [blocker] }, 'comments'],
])('a review that hides an objection in %j goes back', (fields, path) => {
  expect(review(fields).failure.message).toContain(`${path}: speaks against the work`);
});

test.each([
  { blockers: [], issues: [], must_fix: false, blocking_count: 0, conditions: 'None.', errors: null },
  { verdict: 'pass', status: 'no issues', model: 'x', weaknesses: ['Terse.'], tests: { failures: 0 } },
  { issues: [{ text: 'Terse.', severity: 'low' }], non_blocking_issues: ['Terse.'] },
  { findings: [{ text: 'Terse.', blocking: false, severity: 'low', proof: { files: { blockers: 'x' } } }] },
  { rulings: [{ id: 'f1', stands: false, why: 'Mended.', blocking: true }] },
  { passed: false, verdict: 'reject', issues: ['It loses data.'] },
  { passed: false, findings: [blocker], blockers: [blocker.text] },
])('a review with the harmless keys %j stands', (fields) => {
  expect(review(fields).failure).toBeNull();
});

test('a reply that is no review may list errors under keys of its own', () => {
  expect(
    readResult('{"summary": "Built.", "issues": ["slow"]}', z.object({ summary: z.string() })).failure,
  ).toBeNull();
});

test('a bare range of lines counts by its first', () => {
  const text = '{"passed": false, "score": 0, "findings": [{"text": "x", "blocking": true, "line": 12-15}]}';
  expect(readResult(text, reviewSchema).result.findings[0].line).toBe(12);
});
