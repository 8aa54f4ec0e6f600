import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRoster } from '../../../protocols/triforge/roster.ts';
import { makeFolder, openFolder } from '../../support/repository.ts';
import { anyCase, anyDamage, anySaving, readOrRefused } from '../../support/writing.ts';

const roster = (spell) => `[${spell('roles.builder')}]
${spell('cli = " kimi "')}
${spell('model')} = "K2"
${spell('fallbacks = ["gemini", "codex"]')}

[${spell('members.gemini')}]
${spell('enabled')} = false

[${spell('promotion')}]
${spell('require_user_approval')} = true
`;

function load(folder, contents) {
  folder.write({ 'ops/roster.toml': contents });
  return loadRoster(folder.dir, ['codex', 'gemini', 'kimi']);
}

test('a roster reads the same in any case and encoding', () => {
  const folder = openFolder(makeFolder());
  fc.assert(
    fc.property(anyCase, anySaving, (spell, save) => {
      expect(load(folder, save(roster(spell)))).toMatchObject({
        roleDefaults: { builder: { agent: 'kimi', model: 'K2', fallback: ['codex'] } },
        requiresApproval: true,
      });
    }),
  );
});

test('a damaged roster is read, or refused with its line or its role', () => {
  const folder = openFolder(makeFolder());
  fc.assert(
    fc.property(anyDamage(roster(String)), (text) =>
      readOrRefused(() => load(folder, text), /roster\.toml:(\d+| the agents of builder)/),
    ),
  );
});
