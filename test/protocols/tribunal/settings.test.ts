import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { loadSettings, optionsSchema, settingsSchema } from '../../../protocols/tribunal/settings.ts';
import { UsageError } from '../../../src/base/errors.ts';
import { parseInput } from '../../../src/base/parse-input.ts';

const USER_FILE = 'home/.onlooker/tribunal.json';
const PROJECT_FILE = 'root/.claude/tribunal.json';
let scratch = '';

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'enbanc-settings-'));
});
afterEach(() => rmSync(scratch, { recursive: true }));

function load(table = {}, { maxIterations, ...flags } = {}, roles = {}) {
  return loadSettings({
    name: 'tribunal',
    options: parseInput(optionsSchema, { ...table, ...flags }, 'enbanc.toml', ['tribunal']),
    configSource: 'enbanc.toml',
    flagged: Object.keys(flags),
    maxIterations,
    roleOptions: roles,
    root: join(scratch, 'root'),
    home: join(scratch, 'home'),
  });
}

function write(path, content) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), typeof content === 'string' ? content : JSON.stringify(content));
}

const criterion = (name, weight = 1, min_pass = 0.5) => ({ name, weight, min_pass });
const rubric = (fields = {}) => ({ id: 'mine', criteria: [criterion('fit')], ...fields });
const using = (fields) => ({ rubric: 'mine', rubrics: [rubric(fields)] });

describe('precedence', () => {
  test('no config gives the built-in rubric, as plain JSON', () => {
    const { settings, jury, warnings } = load();
    expect(settings).toMatchObject({
      dissentThreshold: 0.25,
      blind: false,
      rubric: { id: 'default', max_iterations: 3 },
    });
    expect(settingsSchema.parse(JSON.parse(JSON.stringify(settings)))).toEqual(settings);
    expect(jury.map(({ role }) => role)).toEqual(['standard', 'adversarial']);
    expect(warnings).toEqual([]);
  });

  test('the built-in rubric yields to the table', () => {
    expect(load({ score_threshold: 0.9 })).toMatchObject({
      settings: { rubric: { score_threshold: 0.9 } },
      warnings: [],
    });
  });

  test('a chosen rubric beats the table with a warning, and inherits what it leaves out', () => {
    const { settings, warnings } = load({
      ...using({ score_threshold: 0.6 }),
      score_threshold: 0.9,
      gate_policy: 'strict',
    });
    expect(settings.rubric).toMatchObject({ score_threshold: 0.6, gate_policy: 'strict' });
    expect(warnings).toEqual([expect.stringContaining('tribunal.score_threshold has no effect')]);
  });

  test('flags beat the rubric and the table', () => {
    const table = { rubric: 'default', rubrics: [rubric({ max_iterations: 5 })] };
    expect(load(table, { rubric: 'mine', maxIterations: 1 }).settings.rubric).toMatchObject({
      id: 'mine',
      max_iterations: 1,
    });
  });

  test("a rubric is replaced whole: the user's by the project's, and that by the table's", () => {
    const chosen = (table) => load(table).settings.rubric;
    write(USER_FILE, { rubrics: [rubric({ id: 'default', max_iterations: 7, gate_policy: 'strict' })] });
    expect(chosen({}).max_iterations).toBe(7);
    write(PROJECT_FILE, { rubrics: [rubric({ id: 'default', max_iterations: 8, gate_policy: null })] });
    expect(chosen({})).toMatchObject({ max_iterations: 8, gate_policy: 'majority' });
    expect(chosen({ rubrics: [rubric({ id: 'default' })] }).max_iterations).toBe(3);
  });
});

describe('validation', () => {
  test.each([
    ['a misspelt key', { max_iteration: 2 }, 'Did you mean "max_iterations"'],
    ['an unknown rubric', { rubric: 'defualt' }, 'no rubric "defualt". Did you mean "default"'],
    ['no criteria', using({ criteria: [] }), 'criteria: is empty'],
    [
      'each bad criterion',
      using({ criteria: [criterion('a', 2), criterion('b', 0, '1')] }),
      /"a": weight.*\n.*"b": min_pass/,
    ],
    [
      'names that differ only in case',
      using({ criteria: [criterion('a', 0.5), criterion('A', 0.5)] }),
      'more than one is named "a"',
    ],
    [
      'weights of 0.99',
      using({ criteria: ['a', 'b', 'c'].map((name) => criterion(name, 0.33)) }),
      'add up to 0.99',
    ],
    [
      'the first bad term alone',
      using({ score_threshold: 75, gate_policy: 'most' }),
      /^[^\n]*score_threshold: found 75[^\n]*$/,
    ],
    ['a misspelt key of a rubric', using({ score_treshold: 0.9 }), 'Did you mean "score_threshold"'],
    [
      'a misspelt key of a criterion',
      using({ criteria: [{ name: 'a', weight: 1, minpass: 1 }] }),
      'Did you mean "min_pass"',
    ],
    ['an empty jury', using({ judge_types: ['', 'meta'] }), 'the jury is empty'],
    ['the actor as a judge', { judge_types: ['actor'] }, '"actor" cannot be a judge'],
    ['a role that is a path', { judge_types: ['../x'] }, 'cannot name a role'],
  ])('reports %s', (_, table, message) => {
    expect(() => load(table)).toThrow(UsageError);
    expect(() => load(table)).toThrow(message);
  });

  test('an unreadable rubric file stops the run', () => {
    write(PROJECT_FILE, '{"rubrics": [');
    expect(() => load()).toThrow(`${join(scratch, PROJECT_FILE)}: cannot read its rubrics`);
  });

  test.each([
    ['{"rubrics": [],\n"rubrics": []}', ':2: the file has the key "rubrics" twice'],
    ['\n{"rubrics": []\n"more": 1}', ':3: cannot read its rubrics'],
  ])('the rubric file %j is refused with its line', (text, message) => {
    write(PROJECT_FILE, text);
    expect(() => load()).toThrow(`tribunal.json${message}`);
  });

  test("in a shared file, other rubrics' faults and unknown keys stop nothing", () => {
    write(USER_FILE, { rubrics: [{ id: 'broken' }, {}, rubric({ theirs: 1 })] });
    expect(load({ rubric: 'mine' }).warnings).toEqual([
      expect.stringContaining('has no id'),
      expect.stringContaining('"theirs"'),
    ]);
  });
});

describe('the jury', () => {
  test('keeps its order, and gives each duplicate a role of its own', () => {
    expect(
      load({ judge_types: ['security', 'security', 'security-2'] }, {}, { 'security-2': {} }).jury,
    ).toEqual([
      { role: 'security', judgeType: 'security' },
      { role: 'security-3', judgeType: 'security' },
      { role: 'security-2', judgeType: 'standard' },
    ]);
  });

  test('a new name is a standard judge unless its role says otherwise', () => {
    const roles = { red: { judge_type: 'adversarial' }, second: {} };
    const { jury, warnings } = load({ judge_types: ['red', 'second', 'securty', 'meta'] }, {}, roles);
    expect(jury.map(({ judgeType }) => judgeType)).toEqual(['adversarial', 'standard', 'standard']);
    expect(warnings).toEqual([
      expect.stringContaining('"meta" is left out'),
      expect.stringContaining('Did you mean "security"'),
    ]);
  });
});
