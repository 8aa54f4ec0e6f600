import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { entryLabel } from '../../src/policy/entries.ts';
import { parseRuleFile, readRuleFile } from '../../src/policy/rule-file.ts';
import { scratchFolder } from '../runners/rig.ts';

const GOOD = '[[allow]]\ncommand = "npm"\nsubcommands = ["test", "ci"]\n\n';
const labels = ({ entries }) => entries.map(entryLabel);

test.each([
  ['[[allow]]\ncommand = "make', 6, 'not valid TOML'],
  ['[[allow]]\ncommand = "make"\nsubcomands = []', 7, 'unknown key "subcomands"'],
  ['[[allow]]\ncommand = "make"\nsubcommands = "all"', 7, 'Change it to a list'],
  ['[[allow]]\ncommand = "make"\nsubcommands = [\n"all",\n3]', 9, 'found 3'],
  ['[[allow]]\nsubcommands = ["all"]', 5, 'command: missing'],
  ['[[allow]]\ncommand = "make all"', 6, 'must be one word'],
  ['[[deny]]\ncommand = "make"', 5, 'unknown key "deny"'],
  ['[[allow]]\ncommand = "git"', 6, 'all of git'],
  ['[[allow]]\ncommand = "git"\nsubcommands = ["merge",\n"push"]', 8, '"git push" is unsafe'],
  ['[[allow]]\ncommand = "git"\nsubcommands = ["-C"]', 7, 'unsafe'],
  ...['sh', '/bin/bash', 'env', 'xargs', 'sudo', 'eval', 'rm'].map((name) => [
    `[[allow]]\ncommand = "${name}"`,
    6,
    'unsafe',
  ]),
])('%j is a fault on line %i', (text, line, words) => {
  const { fault } = parseRuleFile(GOOD + text, '.triad.toml');

  expect(fault).toContain(`.triad.toml:${line}: `);
  expect(fault).toContain(words);
});

test('a broken file still tells which entries it means', () => {
  expect(labels(parseRuleFile(`${GOOD}[[allow]\ncommand = "make # all\n`))).toEqual([
    'npm test',
    'npm ci',
    'make',
  ]);
});

test('it reads the same with other line ends, encodings, letter case and spaces', () => {
  const root = scratchFolder();
  const spellings = [
    `\ufeff${GOOD.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${GOOD}`, 'utf16le'),
    '[[Allow]]\n Command = " npm "\nSUBCOMMANDS = ["test ", "ci"]',
    'allow = [{ command = "npm", subcommands = ["test", "ci"] }]',
  ];
  for (const spelling of spellings) {
    writeFileSync(join(root, '.triad.toml'), spelling);
    expect(readRuleFile(root)).toEqual(parseRuleFile(GOOD));
  }
  expect(labels(parseRuleFile(GOOD))).toEqual(['npm test', 'npm ci']);
});

test('Enbanc’s own rule file counts unless there is a .triad.toml, and a fault names the one that was read', () => {
  const root = scratchFolder();
  mkdirSync(join(root, '.enbanc'));
  writeFileSync(join(root, '.enbanc/commands.toml'), GOOD);
  expect(labels(readRuleFile(root))).toEqual(['npm test', 'npm ci']);
  writeFileSync(join(root, '.enbanc/commands.toml'), '[[allow');
  expect(readRuleFile(root).fault).toMatch(/^\.enbanc\/commands\.toml:1: /);

  writeFileSync(join(root, '.triad.toml'), '[[allow]]\ncommand = "make"\n');
  expect(readRuleFile(root)).toEqual({ entries: [{ command: 'make', subcommand: null }], fault: null });
});

test('no file is no rules, and a folder or a huge file is a fault', () => {
  const [none, folder, huge] = [scratchFolder(), scratchFolder(), scratchFolder()];
  writeFileSync(join(none, '.enbanc'), 'A file, where the folder would be.\n');
  mkdirSync(join(folder, '.triad.toml'));
  writeFileSync(join(huge, '.triad.toml'), '#'.repeat(70_000));

  for (const root of [none, scratchFolder()])
    expect(readRuleFile(root)).toEqual({ entries: [], fault: null });
  for (const root of [folder, huge]) expect(readRuleFile(root).fault).toContain('at most 64 KB');
});

test('what is written is read back, and any damage to it gives entries or a line', () => {
  const word = fc.stringMatching(/^x[a-z.-]{0,6}$/);
  const tables = fc.array(fc.record({ command: word, subcommands: fc.array(word, { minLength: 1 }) }));
  const property = fc.property(tables, fc.nat(), fc.string({ maxLength: 3 }), (allow, at, damage) => {
    const text = stringify({ allow });
    const cut = at % text.length;
    const expected = allow.flatMap(({ command, subcommands }) =>
      subcommands.map((name) => `${command} ${name}`),
    );

    expect(parseRuleFile(text).fault).toBeNull();
    expect(labels(parseRuleFile(text))).toEqual(expected);
    const { fault } = parseRuleFile(text.slice(0, cut) + damage + text.slice(cut + 1));
    if (fault !== null) expect(fault).toMatch(/^\.enbanc\/commands\.toml:\d+: \S/);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
