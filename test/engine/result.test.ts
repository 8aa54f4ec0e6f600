import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readResult } from '../../src/engine/result.ts';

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

test('BLOCKED counts on the first line only', () => {
  expect(read('\n**BLOCKED:** no database\nI tried twice.').failure).toEqual({
    kind: 'blocked',
    message: 'no database',
    lastLines: ['I tried twice.'],
  });
  expect(readResult('Done.\nBLOCKED: users now see this', null).failure).toBeNull();
});
