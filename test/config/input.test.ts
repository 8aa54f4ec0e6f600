import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { protocolFinder } from '../../src/api/catalog.ts';
import { UsageError } from '../../src/base/errors.ts';
import { withRunFlags } from '../../src/cli/flags.ts';
import { editConfig } from '../../src/config/editing/edit-config.ts';
import { readConfigFiles } from '../../src/config/files.ts';
import { makePlan } from '../../src/config/plan.ts';
import { prepareProtocol } from '../../src/config/setup.ts';
import { makeFolder } from '../support/repository.ts';
import { anyCase, anyDamage, anySaving, SEEDED, withKeys } from '../support/writing.ts';

let root = '';

beforeEach(() => {
  root = makeFolder();
  mkdirSync(join(root, 'enbanc'));
  vi.stubEnv('XDG_CONFIG_HOME', root);
  vi.stubEnv('HOME', root);
});
afterEach(() => vi.unstubAllEnvs());

async function plan(config, userConfig = '') {
  writeFileSync(join(root, 'enbanc.toml'), config);
  writeFileSync(join(root, 'enbanc', 'config.toml'), userConfig);
  const input = {
    request: { task: 'task', cwd: root, checks: [], agents: {}, caps: {}, fullAccess: false },
    files: readConfigFiles(root, undefined, ['tribunal', 'trio']),
    finder: protocolFinder(root),
    home: root,
    repository: { root, subfolder: '' },
    installed: [],
  };
  // The options have the rubrics as they were written, and the settings have them as they count.
  return { ...makePlan(await prepareProtocol('tribunal', input), input), options: undefined };
}

function config(spell) {
  const table = {
    checks: ['make Test'],
    command_policy: spell('ask'),
    agents: { mine: { command: ['./Agent'] } },
    roles: {
      default: { agent: spell('mine') },
      red: {
        agent: spell('claude'),
        model: 'Opus',
        fallback: [`${spell('codex')}:Big`],
        judge_type: spell('security'),
      },
    },
    limits: { turn: spell('5m') },
    tribunal: {
      rubric: spell('own'),
      judge_types: [spell('standard'), spell('red')],
      gate_policy: spell('strict'),
      roles: { meta: { model: 'Small' } },
      rubrics: [{ id: 'own', criteria: [{ name: 'Fit', weight: 1, min_pass: 0.5 }] }],
    },
  };
  return stringify(withKeys(table, spell));
}

test('a config gives the same plan in any case and encoding, and values keep their case', async () => {
  const expected = await plan(config(String));
  expect(expected).toMatchObject({
    checks: ['make Test'],
    agents: { mine: { command: ['./Agent'] } },
    warnings: [],
  });
  expect(expected.seats[2]).toMatchObject({
    role: 'red',
    model: 'Opus',
    fallback: [{ agent: 'codex', model: 'Big' }],
  });
  await fc.assert(
    fc.asyncProperty(anyCase, anySaving, fc.constantFrom('\n', ' \t\n  '), async (spell, save, gap) => {
      expect(await plan(save(config(spell).trim().replaceAll('\n', gap)))).toEqual(expected);
    }),
    SEEDED,
  );
});

test('a damaged config is read, or refused with a message', async () => {
  await fc.assert(
    fc.asyncProperty(anyDamage(config(String)), async (text) => {
      await plan(text).catch((error) => {
        expect(error).toBeInstanceOf(UsageError);
        expect(error.message).toMatch(/enbanc\.toml/);
      });
    }),
    SEEDED,
  );
});

test.each([
  ['[Limits]\n\nTurns = "5m"', 'enbanc.toml:3: limits: unknown key "Turns". Did you mean "turn"?'],
  ['checks = [\n"a",\n7]', 'enbanc.toml:3: checks[1]: found 7'],
  [
    '[roles.red]\njugde_type = "x"',
    'enbanc.toml:2: roles.red: unknown key "jugde_type". Did you mean "judge_type"?',
  ],
  ['[trio.roles.lead]\n\nmodle = "x"', 'enbanc.toml:3: trio.roles.lead: unknown key "modle"'],
  ['\n[agents.mine]', 'enbanc.toml:2: agents.mine: needs either'],
  ['[tribunal]\nblind = true\nMax_Iterations = 0', 'enbanc.toml:3: tribunal.max_iterations: is less than 1'],
  ['\n[[tribunal.rubrics]]\nid = "default"', 'enbanc.toml:2: rubric "default": criteria: missing'],
  ['checks = []\nChecks = ["a"]', 'enbanc.toml:1: checks: found "checks" twice, as "checks" and "Checks"'],
  ['[roles.actor]\n[roles.Actor]', 'roles.actor: found "actor" twice'],
  ['[tribunal]\nblind = true\nBLIND = false', 'tribunal.blind: found "blind" twice'],
  ['tribunal.rubrics = [{id = "Default"}, {id = "default"}]', '"Default" is the same id'],
  ['```toml\nchecks = []\n```', 'That is a Markdown code fence.'],
  ['allow_empty_change = True', 'true and false in lower case'],
  [`${'a.'.repeat(70)}a = 1`, 'nested more than 64 levels'],
])('%j is refused with its place and cause', async (text, message) => {
  await expect(plan(text)).rejects.toThrow(message);
});

test('a config past 1 MB is refused', async () => {
  await expect(plan('#'.repeat(2 ** 20 + 1))).rejects.toThrow('enbanc.toml is larger than 1 MB');
});

test('two files may spell a key differently, and a fault is laid at the one that has it', async () => {
  const project = 'roles.default.agent = "claude"\ntribunal.Max_Iterations = 5';
  expect((await plan(project, 'tribunal.max_iterations = 2')).caps.maxIterations).toBe(5);
  await expect(plan(project, '[tribunal]\nblind = 1')).rejects.toThrow(/^\S+config\.toml:2: tribunal\.blind/);
});

test('an edit follows the file’s own spelling', () => {
  const path = join(root, 'enbanc.toml');
  writeFileSync(path, '[Roles.Actor]\nAgent = "Claude"\n');
  editConfig(path, [
    { path: ['roles', 'actor', 'agent'], value: 'codex' },
    { path: ['roles', 'meta', 'agent'], value: 'gemini' },
  ]);
  expect(readFileSync(path, 'utf8')).toBe(
    '[Roles.Actor]\nAgent = "codex"\n\n[Roles.meta]\nagent = "gemini"\n',
  );
});

test('flags take roles and keywords in any case', () => {
  const args = ['--pause-on', 'Never', '--agent', 'Actor=claude:Opus'];
  expect(withRunFlags(new Command()).parse(args, { from: 'user' }).opts()).toEqual({
    checks: true,
    sandbox: true,
    pauseOn: 'never',
    agent: { actor: 'claude:Opus' },
  });
});
