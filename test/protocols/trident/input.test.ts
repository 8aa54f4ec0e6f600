import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verdictsIn } from '../../../protocols/trident/task/apply-log.ts';
import { parseGeneratorFile } from '../../../protocols/trident/task/generator-file.ts';
import { anyCase, anyDamage, readOrRefused, SEEDED } from '../../support/writing.ts';
import { FOREIGN } from './foreign-folder.ts';

const parse = (text) => parseGeneratorFile(text, 'generator.md');

function standing({ status, visual, scoreHistory, versions }) {
  const scores = scoreHistory.map((row) => [row.version, row.scores]);
  return { status, visual, scores, versions: versions.map(({ number }) => number) };
}

test('a generator.md says the same of its task in any case, and with spaces at the ends of lines', () => {
  fc.assert(
    fc.property(anyCase, fc.constantFrom('\n', ' \t\n'), (spell, ending) => {
      const text = spell(FOREIGN.toLowerCase()).replaceAll('\n', ending);
      expect(standing(parse(text))).toEqual(standing(parse(FOREIGN)));
    }),
    SEEDED,
  );
});

test('a generator.md with any damage is read, or called damaged', () => {
  fc.assert(
    fc.property(anyDamage(FOREIGN), (text) => readOrRefused(() => parse(text), /generator\.md is damaged/)),
    SEEDED,
  );
});

test('the verdicts of an apply log are found in any case', () => {
  fc.assert(
    fc.property(anyCase, (spell) => {
      const round = spell('### discriminator review\n- verdict: fail\n### arbiter (verdict: pass)');
      expect(verdictsIn(round)).toEqual(['Discriminator FAIL', 'Arbiter PASS']);
    }),
    SEEDED,
  );
});
