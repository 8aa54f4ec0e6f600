import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { metaSchema, verdictSchema } from '../../protocols/tribunal/replies.ts';
import { BUILT_IN_RUBRIC, DEFAULT_TERMS, parseRubric } from '../../protocols/tribunal/rubric.ts';
import { arbiterSchema } from '../../protocols/trident/replies/reviews.ts';
import { jsonFault } from '../../src/base/json-text.ts';
import { parseInput } from '../../src/base/parse-input.ts';
import { readTextFile } from '../../src/base/text-file.ts';
import { readResult } from '../../src/engine/turn/replies/read-result.ts';
import { makeFolder } from '../support/repository.ts';
import { anyCase, anySaving, SEEDED, withKeys } from '../support/writing.ts';

const verdict = verdictSchema({ ...DEFAULT_TERMS, ...BUILT_IN_RUBRIC });
const finding = { text: 'Keeps Case', blocking: true, file: 'src/Slug.js', line: 3 };

test('any text reads the same however it is saved', () => {
  const path = join(makeFolder(), 'task.md');
  const line = fc.string({ unit: 'grapheme' }).filter((text) => !/[\r\n\ufeff]/.test(text));
  fc.assert(
    fc.property(fc.array(line), anySaving, (lines, save) => {
      writeFileSync(path, save(lines.join('\n')));
      expect(readTextFile(path)).toBe(lines.join('\n'));
    }),
    SEEDED,
  );
});

test('a file may reach its limit but not pass it, even one that never ends', () => {
  const path = join(makeFolder(), 'task.md');
  writeFileSync(path, 'é'.repeat(2 ** 19));
  expect(readTextFile(path, 1)).toHaveLength(2 ** 19);
  writeFileSync(path, '.', { flag: 'a' });
  expect(() => readTextFile(path, 1)).toThrow('is larger than 1 MB');
  expect(() => readTextFile('/dev/zero', 1)).toThrow('is larger than 1 MB');
});

test.each([
  ['verdict', verdict, { score: 0.4, passed: false, criterion_scores: { safety: 0.2 }, findings: [finding] }],
  ['meta-review', metaSchema, { verdict_quality: 'sound', bias_detected: false }],
  [
    'ruling',
    arbiterSchema(false),
    { passed: false, summary: 'No', findings: [finding], scores: { safety: 3 } },
  ],
])('a %s reads the same with its keys in any case', (_, schema, reply) => {
  fc.assert(
    fc.property(anyCase, (spell) => {
      const json = JSON.stringify(withKeys(reply, spell), null, 2).replaceAll('\n', '\r\n');
      const { result } = readResult(`\ufeffGiven {"port": 80}:\r\n${json}`, schema);
      expect(result).toEqual(schema.parse(reply));
    }),
    SEEDED,
  );
});

const rest = '"score": 1, "criterion_scores": {}, "feedback_summary": "x"';

test.each([
  [`{"Passed": false, "passed": true, ${rest}}`, '"passed" twice, as "Passed" and "passed"'],
  [`{"passed": false, "passed": true, ${rest}}`, 'the key "passed" twice'],
  [`{"passed": false, "p\\u0061ssed": true, ${rest}}`, 'twice'],
  [`{"passed": true, ${rest}, "findings": [{"text": "x", "BLOCKING": true, "blocking": false}]}`, 'twice'],
  [`{"passed": true, ${rest}, "Findings": [{"Text": "x", "Blocking": true}]}`, 'a finding is blocking'],
  [`{"passed": true, ${rest}} No: {"PASSED": false}`, 'more than one answer'],
  [`{"passed": true, ${rest}} No: {" Passed ": fal`, 'more than one answer'],
  [`{"passed": "True", ${rest}}`, 'must be true or false'],
])('the doubtful verdict %s is no pass', (text, cause) => {
  expect(readResult(text, verdict).failure?.message).toContain(cause);
});

test('a dimension that is scored under its key and its name is refused', () => {
  const reply = { passed: true, summary: '', findings: [], scores: { '**Safety**': 2, safety: 10 } };
  expect(readResult(JSON.stringify(reply), arbiterSchema(false)).failure?.message).toContain(
    '"safety" twice',
  );
});

test('a reply past the limits is refused, and a long one within them is read', () => {
  const cause = (text) => readResult(text, verdict).failure?.message;
  const withNote = (note) => `{"passed": true, ${rest}, "note": ${note}}`;
  expect(cause('{"a":'.repeat(1e6))).toContain('more than 64 levels');
  expect(cause(withNote('['.repeat(1e5) + ']'.repeat(1e5)))).toContain('more than 64 levels');
  expect(cause('x'.repeat(2 ** 23 + 1))).toContain('larger than 8 MB');
  expect(cause(withNote(JSON.stringify('a\n'.repeat(2.5e6))))).toBeUndefined();
});

test('a text result loses its mark and carriage returns, and gives up in any case', () => {
  expect(readResult('\ufeffDone.\r\nAll of it.', null).result).toBe('Done.\nAll of it.');
  expect(readResult('\ufeff Blocked : no database', null).failure?.kind).toBe('blocked');
});

test('honest JSON has no fault, and a repeated key is found with its line', () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue({ maxDepth: 6 }), (key, value) => {
      const pair = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
      expect(jsonFault(`[{${pair}}, {${pair}}]`)).toBeNull();
      expect(jsonFault(`{${pair},\n${pair}}`)?.line).toBe(2);
    }),
    SEEDED,
  );
});

test('a rubric reads the same with its keys and keywords in any case', () => {
  const rubric = { ...BUILT_IN_RUBRIC, id: 'Mine', gate_policy: 'meta_override' };
  fc.assert(
    fc.property(anyCase, (spell) => {
      const written = withKeys({ ...rubric, gate_policy: spell(rubric.gate_policy) }, spell);
      expect(parseRubric(written, 'file')).toEqual(rubric);
    }),
    SEEDED,
  );
});

test('the keys of a record keep their case', () => {
  const schema = z.strictObject({ env: z.record(z.string(), z.string()) });
  expect(parseInput(schema, { ENV: { Path: 'A', PATH: 'b' } }, 'file')).toEqual({
    env: { Path: 'A', PATH: 'b' },
  });
});
