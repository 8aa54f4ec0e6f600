import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePlayer } from '../../src/config/casting.ts';
import { readSkill } from '../../src/config/skills/skill-file.ts';
import { makeFolder } from '../support/repository.ts';
import { anyCase, anyDamage, anySaving, readOrRefused, SEEDED } from '../support/writing.ts';

const skill = (spell) => `---\n${spell('name')}: Review \n${spell('description')}: Finds bugs\n---\nRead it.`;

function read(contents) {
  const path = join(makeFolder(), 'SKILL.md');
  writeFileSync(path, contents);
  return readSkill(path);
}

test('a skill reads the same in any case and encoding', () => {
  fc.assert(
    fc.property(anyCase, anySaving, (spell, save) => {
      expect(read(save(skill(spell)))).toMatchObject({
        name: 'Review',
        description: 'Finds bugs',
        body: 'Read it.',
      });
    }),
    SEEDED,
  );
});

test('a damaged skill is read, or refused with its line', () => {
  fc.assert(
    fc.property(anyDamage(skill(String)), (text) => readOrRefused(() => read(text), /SKILL\.md:\d+: /)),
    SEEDED,
  );
  expect(() => read('---\nname: a\nName: b\n---\nRead it.')).toThrow('SKILL.md:3: found "name" twice');
});

test('an agent’s name loses its case, and its model keeps every character', () => {
  fc.assert(
    fc.property(anyCase, fc.string(), (spell, model) => {
      expect(parsePlayer(` ${spell('codex')} :${model}`)).toEqual({
        agent: 'codex',
        model: model.trim() || null,
      });
    }),
    SEEDED,
  );
});
