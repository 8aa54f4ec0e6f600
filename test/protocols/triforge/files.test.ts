import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import triforge from '../../../protocols/triforge/index.ts';
import { memoryWith } from '../../../protocols/triforge/ops/documents.ts';
import { chooseFolder, marked } from '../../../protocols/triforge/ops/folder.ts';
import { resolveRoster } from '../../../protocols/triforge/roster.ts';
import { UsageError } from '../../../src/base/errors.ts';
import { parseInput } from '../../../src/base/parse-input.ts';
import { anyMixture } from '../../support/pieces.ts';
import { makeFolder, openFolder } from '../../support/repository.ts';

function prepare(files = {}, table = {}) {
  const folder = openFolder(makeFolder());
  folder.write(files);
  const options = parseInput(triforge.options, table, 'enbanc.toml', ['triforge']);
  const installed = ['claude', 'codex', 'kimi'];
  return { folder, ...triforge.prepare({ options, installed, root: folder.dir, subfolder: '' }) };
}

test('the roster overrides field by field, and skips members that are disabled or not installed', () => {
  const roster = `[roles.builder]\r\ncli = " Kimi "\r\n[roles.tester]\r\ncli = "cursor"\r\neffort = "max"\r\n
    [roles.Reviewer]\nmodel = "big"\n[members.KIMI]\nenabled = false\n[members.claude]\nmodel = "small"`;
  const { roles, warnings } = prepare({ 'ops/roster.toml': `\uFEFF${roster}` });

  expect(roles).toMatchObject({
    builder: { cast: { agent: 'codex', fallback: [] } },
    reviewer: { cast: { agent: 'codex', model: 'big', fallback: ['claude:small'] } },
    tester: { cast: { agent: 'claude', model: 'small' } },
    analyst: { cast: { agent: 'claude' } },
  });
  expect(warnings).toEqual([
    expect.stringContaining('"effort" has no effect'),
    expect.stringContaining('antigravity is not installed'),
  ]);
});

test.each([
  ['[roles.bilder]', 'Did you mean "builder"?'],
  ['[roles.builder]\ncli = "codx"', 'Did you mean "codex"?'],
  ['[roles.builder]\nfallbacks = ["kimi"]', 'end in kimi'],
  ['[members.codex]\nenabled = false', 'cannot be disabled'],
  ['[promotion]\nrequire_user_approval = "yes"', 'true or false'],
  ['[promotion', 'roster.toml:1:'],
])('the roster %j is refused', (roster, message) => {
  expect(() => prepare({ 'ops/roster.toml': roster })).toThrow(message);
});

test('any roster is either refused with a reason, or seats only installed agents', () => {
  const name = fc.constantFrom('claude', 'codex', 'kimi', 'cursor', 'antigravity', 'constructor');
  const role = fc.record({ cli: name, fallbacks: fc.array(name, { maxLength: 3 }) }, { requiredKeys: [] });
  const holds = (builder) => {
    try {
      const { roleDefaults } = resolveRoster({ roles: { builder } }, ['codex'], 'roster');
      return Object.values(roleDefaults).every(
        ({ agent, fallback }) => agent === 'codex' && fallback.length === 0,
      );
    } catch (error) {
      return error instanceof UsageError;
    }
  };
  fc.assert(fc.property(fc.oneof(role, fc.jsonValue()), holds), { seed: 8 });
});

test.each([
  [{ parallel: 0 }, 'triforge.parallel: must be 1 or more'],
  [{ lanes: ['securty'] }, 'Did you mean "security"?'],
])('the settings %j are refused', (table, message) => {
  expect(() => prepare({}, table)).toThrow(message);
});

test('the keywords of the settings may have any letter case', () => {
  const { settings } = prepare({}, { convergence: ' Deep ', lanes: ['LOGIC', 'logic'] });
  expect(settings).toMatchObject({ mode: 'deep', lanes: ['logic'] });
});

test('the sprint takes ops/ only where nothing of the user’s is in the way', () => {
  const folderWith = (files) => prepare(files).settings.folder;
  expect(
    folderWith({ 'ops/deploy.sh': '', 'ops/solutions/mine.md': '', 'ops/STATE.md': marked('STATE.md', 'x') }),
  ).toBe('ops');
  expect(folderWith({ 'ops/.gitignore': 'secrets\n' })).toBe('.triforge');
  expect(folderWith({ ops: 'a script' })).toBe('.triforge');
  expect(() => folderWith({ ops: '', '.triforge/TASKS.md': 'Mine' })).toThrow('Move one of them away');

  const root = makeFolder();
  symlinkSync(makeFolder(), join(root, 'ops'));
  expect(chooseFolder(root).folder).toBe('.triforge');
});

test('the memory keeps what people wrote, and takes no line twice', () => {
  const once = memoryWith('# Notes\n\n## gotchas \n- mine', { gotchas: ['costs $& more'] });
  expect(once).toContain('## gotchas \n- costs $& more\n- mine');
  expect(memoryWith(once, { gotchas: ['costs $& more'] })).toBe(once);
});

test('adding to any memory file loses none of its lines, and adding the same again changes nothing', () => {
  const anyMemory = anyMixture('## Decisions', '## gotchas ', '## Other', '- a');
  fc.assert(
    fc.property(anyMemory, fc.stringMatching(/^[a-z$&][a-z$& ]*[a-z]$/), (text, lesson) => {
      const added = memoryWith(text, { gotchas: [lesson] });
      expect(added.split('\n')).toEqual(expect.arrayContaining(text.split('\n').filter(Boolean)));
      expect(added).toContain(`- ${lesson.replaceAll(/ +/g, ' ')}`);
      expect(memoryWith(added, { gotchas: [lesson] })).toBe(added);
    }),
  );
});
