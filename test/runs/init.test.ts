import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeMachine } from '../support/machine.ts';
import { makeFolder } from '../support/repository.ts';

test('it writes the test command and judges from another vendor at the root, with no warning', async () => {
  const machine = makeMachine({
    files: { 'package.json': '{"scripts": {"test": "vitest"}}', 'src/a.js': '' },
  });
  expect((await machine.enbancWith({ cwd: join(machine.dir, 'src') }, 'init')).exitCode).toBe(0);
  expect(machine.git('status', '--porcelain')).toBe('?? enbanc.toml');
  expect(machine.read('enbanc.toml')).toContain('[roles.actor]\nagent = "claude"');
  expect(machine.read('enbanc.toml')).toContain('[roles.adversarial]\nagent = "codex"');
  expect((await machine.json('run', 'A task', '--dry-run')).plan).toMatchObject({
    checks: ['npm test'],
    warnings: [],
  });
});

test('with no agent and no tests, the examples in its comments are a config that works', async () => {
  const machine = makeMachine({ programs: { node: '' } });
  expect(await machine.json('init')).toMatchObject({ v: 1, check: null, roles: [], backup: null });
  machine.write({ 'enbanc.toml': machine.read('enbanc.toml').replaceAll(/^# (?=\[|\w+ = )/gm, '') });
  const { plan } = await machine.json('run', 'A task', '--dry-run');
  expect(plan).toMatchObject({ checks: ['make test'], caps: { budgetUsd: 20 }, warnings: [] });
});

test('it keeps to the choices of the user’s config', async () => {
  const userFiles = { '.config/enbanc/config.toml': 'roles.actor = { agent = "codex", model = "big" }' };
  const machine = makeMachine({ userFiles });
  await machine.enbanc('init');
  expect(await machine.casting()).toMatchObject({ actor: 'codex:big', standard: 'claude' });
});

test('it replaces a config only with --force, and keeps every old one, even a broken one', async () => {
  const machine = makeMachine({ files: { 'enbanc.toml': 'first [' } });
  expect(await machine.enbanc('init')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect(machine.git('status', '--porcelain')).toBe('');

  expect((await machine.enbanc('init', '--force')).stdout).toContain('enbanc.toml.bak');
  machine.write({ 'enbanc.toml': '# second' });
  await machine.enbanc('init', '--force');
  expect(['enbanc.toml.bak', 'enbanc.toml.bak2'].map(machine.read)).toEqual(['first [', '# second']);
  expect(machine.read('enbanc.toml')).toContain('[roles.actor]');
});

test('it refuses outside a repository and inside a role', async () => {
  const machine = makeMachine();
  expect((await machine.enbancWith({ cwd: makeFolder() }, 'init')).stderr).toContain('git init');
  expect((await machine.enbancWith({ env: { ENBANC_ROLE: 'actor' } }, 'init')).exitCode).toBe(2);
  expect(machine.git('status', '--porcelain')).toBe('');
});
