import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { editConfig, withEdit } from '../../src/config/editing/edit-config.ts';
import { applyEdit } from '../../src/config/editing/toml-edit.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

const AGENT = { path: ['roles', 'actor', 'agent'], value: 'new' };
const MODEL = { path: ['roles', 'actor', 'model'], value: 'big' };
const NO_MODEL = { ...MODEL, value: null };

function makeConfig(contents) {
  const folder = openFolder(makeFolder());
  folder.write({ 'enbanc.toml': contents });
  return { ...folder, path: join(folder.dir, 'enbanc.toml') };
}

test.each([
  ['an empty file', '', '[roles.actor]\nagent = "new"\nmodel = "big"\n'],
  [
    'a file with no last line break',
    'a = 1 # 😀',
    'a = 1 # 😀\n\n[roles.actor]\nagent = "new"\nmodel = "big"\n',
  ],
  [
    'a table',
    "[roles.actor] # a\n  agent='old'  # b\n\n# c\n[limits]\n",
    '[roles.actor] # a\n  agent="new"  # b\n  model = "big"\n\n# c\n[limits]\n',
  ],
  ['an empty table', '[roles."actor"] # a\n[b]', '[roles."actor"] # a\nagent = "new"\nmodel = "big"\n[b]'],
  [
    'dotted keys',
    'roles.meta.agent = "old" # a\nb = 1\n',
    'roles.meta.agent = "old" # a\nroles.actor.agent = "new"\nroles.actor.model = "big"\nb = 1\n',
  ],
  [
    'an inline table',
    '[roles]\nactor = { agent = "old" } # a\n',
    '[roles]\nactor = { agent = "new", model = "big" } # a\n',
  ],
  ['empty braces', 'roles = {}', 'roles = { actor.agent = "new", actor.model = "big" }'],
  [
    'a file whose text looks like a table',
    'a = """\n[roles.actor]\nagent = "old"\n"""\n',
    'a = """\n[roles.actor]\nagent = "old"\n"""\n\n[roles.actor]\nagent = "new"\nmodel = "big"\n',
  ],
])('keys are set in %s in its own style', (_, before, after) => {
  expect([AGENT, MODEL].reduce(applyEdit, before)).toBe(after);
});

test.each([
  ['[roles.actor]\n# a\n  model = "m"\nagent = "x"\n', '[roles.actor]\n# a\nagent = "x"\n'],
  ['[roles.actor]\n  model = "m # n" # a\n', '[roles.actor]\n  # a\n'],
  ['roles.actor = { model = "m", agent = "x" }', 'roles.actor = { agent = "x" }'],
  ['roles.actor = { agent = "x", model = "m" } # a', 'roles.actor = { agent = "x" } # a'],
  ['roles.actor = {\n agent = "x", # a\n model = "m" # b\n}', 'roles.actor = {\n agent = "x" # a\n # b\n}'],
])('removing a key keeps the comments of %j', (before, after) => {
  expect(applyEdit(before, NO_MODEL)).toBe(after);
});

test('any run of edits, on any spelling, changes just those keys and loses no comment', () => {
  const spellings = fc.constantFrom(
    '# 1\n[roles.actor] # 2\nagent = "a" # 3\nmodel = "m" # 4\n[p.roles.meta]\nagent = "a" # 5',
    '# 1\nroles.actor.agent = "a" # 2\np.max = 1 # 3\nroles.actor.model = "m" # 4\n',
    '# 1\nroles = { actor = { model = "m", agent = "a" } } # 2\np = { max = 1 } # 3\n',
    '[roles] # 1\nactor = { agent = "a" } # 2\nmeta.agent = "a" # 3\n[p] # 4\nroles.meta.agent = "a"\n',
    '[p.roles.actor] # 1\n[p] # 2\nmax = 1\n[roles.meta]\n[roles] # 3\n',
  );
  const recasting = fc
    .tuple(
      fc.constantFrom(['roles'], ['p', 'roles']),
      fc.constantFrom('actor', 'meta', 'a b'),
      fc.option(fc.constantFrom('m', 'quote"\\ é😀'), { freq: 2 }),
    )
    .map(([table, role, model]) => [
      { path: [...table, role, 'agent'], value: 'b' },
      { path: [...table, role, 'model'], value: model },
    ]);
  fc.assert(
    fc.property(spellings, fc.array(recasting, { maxLength: 6 }), (text, recastings) => {
      const edits = recastings.flat();
      const edited = edits.reduce(applyEdit, text);
      expect(parse(edited)).toEqual(edits.reduce(withEdit, parse(text)));
      expect(edited.match(/# \d/g)).toEqual(text.match(/# \d/g));
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['a byte-order mark', (text) => Buffer.from(`\ufeff${text}`)],
])('a file saved with %s stays so', (_, save) => {
  const { path } = makeConfig(save('# café\n[roles.actor]\nmodel = "m"\nagent = "old" # é\n'));
  editConfig(path, [AGENT, NO_MODEL, { path: ['roles', 'meta', 'agent'], value: 'x' }]);
  expect(readFileSync(path)).toEqual(
    save('# café\n[roles.actor]\nagent = "new" # é\n\n[roles.meta]\nagent = "x"\n'),
  );
});

test('a file saved as UTF-16 is written back as UTF-8, with all its text', () => {
  const { path } = makeConfig(Buffer.from('\ufeff# café\n[roles.actor]\nagent = "old"\n', 'utf16le'));
  editConfig(path, [AGENT]);
  expect(readFileSync(path, 'utf8')).toBe('# café\n[roles.actor]\nagent = "new"\n');
});

test('a file in a legacy encoding is refused by name, and left with no trace of the edit', () => {
  const latin1 = Buffer.from('# café\n', 'latin1');
  const { path, dir } = makeConfig(latin1);
  expect(() => editConfig(path, [MODEL])).toThrow(`${path} is not valid UTF-8 text. Save it as UTF-8.`);
  expect(readFileSync(path)).toEqual(latin1);
  expect(readdirSync(dir)).toEqual(['enbanc.toml']);
});

test('a link stays a link, and its file keeps its mode', () => {
  const { path, dir, read } = makeConfig('');
  const link = join(dir, 'link.toml');
  chmodSync(path, 0o640);
  symlinkSync(path, link);
  editConfig(link, [AGENT]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(path).mode & 0o777).toBe(0o640);
  expect(read('enbanc.toml')).toContain('"new"');
});

test('edits that change nothing do not touch the file', () => {
  const { path } = makeConfig("roles.actor.agent = 'new'");
  const { ino } = statSync(path);
  expect(editConfig(path, [AGENT, NO_MODEL])).toBe(false);
  expect(statSync(path).ino).toBe(ino);
});

test.each([
  ['an empty file', '', 'checks = ["a", "c"]\n'],
  [
    'a file with a heading',
    '# Ours\n\n# Who\n[roles]\n',
    '# Ours\n\nchecks = ["a", "c"]\n\n# Who\n[roles]\n',
  ],
  [
    'a file that opens with a table',
    '# Who\r\n[roles]\r\n',
    'checks = ["a", "c"]\r\n\r\n# Who\r\n[roles]\r\n',
  ],
  ['one line', "checks = ['b', 'a'] # why\n", 'checks = [\'a\', "c"] # why\n'],
  [
    'several lines',
    'checks = [\n  "b",\n  # first\n  "a", # fast\n]\n',
    'checks = [\n  # first\n  "a", # fast\n  "c",\n]\n',
  ],
  ['lines with no last comma', 'checks = [\n  "a" # fast\n]\n', 'checks = [\n  "a", # fast\n  "c"\n]\n'],
])('a list is set in %s, and keeps its comments', (_, before, after) => {
  expect(applyEdit(before, { path: ['checks'], value: ['a', 'c'] })).toBe(after);
});

test('any list becomes any other, and no comment between its items is lost', () => {
  const names = fc.array(fc.constantFrom('a', 'b', 'c', 'say "#"'), { maxLength: 5 });
  const gap = fc.constantFrom('', ' ', '\n  ', ' # note\n', '\r\n# note\r\n');
  const gaps = fc.array(gap, { minLength: 11, maxLength: 11 });
  fc.assert(
    fc.property(names, names, gaps, fc.boolean(), (old, value, spaces, hasLastComma) => {
      const items = old.map(
        (name, index) => spaces[2 * index] + JSON.stringify(name) + spaces[2 * index + 1],
      );
      const before = `checks = [${items.join(',')}${hasLastComma && old.length > 0 ? ',' : ''}${spaces[10]}]\n`;
      const after = applyEdit(before, { path: ['checks'], value });
      expect(parse(after).checks).toEqual(value);
      expect(after.split('# note').length).toBe(before.split('# note').length);
    }),
  );
});
