import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { listedAs, listProtocols, protocolAt, unusedProtocols } from '../../src/api/catalog.ts';
import { approve, playRun, writing } from '../support/kit.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

const protocolWith = (first, keys = '') => `import { defineProtocol, unanimus } from 'enbanc';
${first}
export default defineProtocol({ api: 1, name: 'mine', summary: 'Mine', async play() {}, ${keys} });
`;

function load(text, others = {}) {
  const folder = openFolder(makeFolder());
  folder.write({ 'mine.ts': text, ...others });
  return protocolAt(join(folder.dir, 'mine.ts'));
}

describe('loading a file', () => {
  test.each([
    ['const later = () => unanimus([]);', '"enbanc" does not export "unanimus". Did you mean "unanimous"?'],
    ['unanimus([]);', '"enbanc" does not export "unanimus".'],
    ["import { helpr } from './lib.ts'; const later = () => helpr();", '"./lib.ts" does not export "helpr".'],
    ["import lib from './lib.ts'; lib();", '"./lib.ts" does not export "default".'],
    ["import tool from './tool.py'; tool();", 'There is no "./tool.py" to import.'],
    ["import * as z from 'zod'; z.string();", 'A protocol cannot import "zod"'],
    ['const folder = import.meta.dirname;', 'A protocol runs from a frozen copy, so it has no import.meta.'],
    ['const one = await 1;', '"await" works only in an async function'],
  ])('refuses `%s` at its line', (line, message) => {
    const others = { 'lib.ts': 'export const helper = () => 1;', 'tool.py': '' };
    expect(() => load(protocolWith(line), others)).toThrow(`mine.ts:2: ${message}`);
  });

  test('refuses a misspelt key of the protocol', () => {
    expect(() => load(protocolWith('', 'option: {}'))).toThrow(
      'unknown key "option". Did you mean "options"?',
    );
  });

  test('takes types, text, JSON, a circle of imports and an export that is set later', () => {
    const { protocol, source } = load(
      `import { defineProtocol, type Gate } from 'enbanc';
       import { basename } from 'node:path';
       import words from './words.md';
       import data from './data.json' with { type: 'json' };
       import { late, type Kind, setUp } from './lib.js';
       export const first = 'a/b';
       setUp();
       const read = () => late.text;
       export default defineProtocol({ api: 1, name: 'x', summary: [words, data.n, basename(read())].join(), async play() {} });`,
      {
        'words.md': 'Words',
        'data.json': '{"n": 2}',
        'lib.ts': `import { first } from './mine'; export type Kind = 1; export let late: { text: string };
                   export function setUp() { late = { text: first.trim() }; }`,
        'unused.ts': '',
      },
    );
    expect(protocol.summary).toBe('Words,2,b');
    expect(Object.keys(source.files)).toHaveLength(4);
  });

  test('reads a file as Windows saves it, and keeps its lines', () => {
    const text = `\ufeff${protocolWith('throw new Error("No.");').replaceAll('\n', '\r\n')}`;
    expect(() => load(text)).toThrow('mine.ts:2: No.');
    expect(() => load(Buffer.from(text, 'utf16le'))).toThrow('mine.ts:2: No.');
  });
});

describe('the catalog', () => {
  function projectWith(...names) {
    vi.stubEnv('XDG_CONFIG_HOME', makeFolder());
    const project = openFolder(makeFolder());
    project.write(Object.fromEntries(names.map((name) => [`.enbanc/protocols/${name}`, ''])));
    return project.dir;
  }

  test('passes over helpers, tests and prompts without a word', () => {
    const root = projectWith(
      'Pair.ts',
      'jury/index.ts',
      'pair.test.ts',
      '_shared.ts',
      'prompts/a.md',
      'a.md',
    );
    expect(listProtocols(root).flatMap(({ name, file }) => (file ? name : []))).toEqual(['pair', 'jury']);
    expect(unusedProtocols(root)).toEqual([]);
  });

  test.each([
    ['my jury.ts', 'my jury', 'cannot name a protocol'],
    ['checks.ts', 'checks', 'is a reserved word'],
    ['pair.js', 'pair', 'must end in ".ts"'],
  ])('says why %s cannot be run', (file, name, reason) => {
    expect(() => listedAs(projectWith(file), name)).toThrow(new RegExp(`${file} is not used.*${reason}`));
  });

  test('says that the project’s protocol hides the user’s', () => {
    const root = projectWith('pair.ts');
    const config = openFolder(process.env.XDG_CONFIG_HOME);
    config.write({ 'enbanc/protocols/pair.ts': '' });
    expect(listedAs(root, 'pair').file).toBe(join(root, '.enbanc/protocols/pair.ts'));
    expect(unusedProtocols(root)).toMatchObject([{ warning: expect.stringContaining(config.dir) }]);
  });

  test('says that a path is no name', () => {
    expect(() => listedAs(projectWith('pair.ts'), '.enbanc/protocols/pair.ts')).toThrow('not by a path');
  });
});

test('the kit loads a protocol from its path', async () => {
  const agents = { author: writing('a.txt'), judge: approve };
  expect((await playRun('examples/rivals.ts', { agents })).status()).toMatchObject({
    protocol: 'rivals',
    outcome: 'accepted',
  });
});
