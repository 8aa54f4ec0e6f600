import { mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findProgram } from '../../runners/agents/index.ts';
import { makeFolder, openFolder } from '../support/repository.ts';

const CHECKOUT = resolve(import.meta.dirname, '../..');
/** All that Enbanc and npm need of a machine. There is no compiler among them, nor Python or make. */
const PROGRAMS = ['node', 'npm', 'git', 'sh', 'env', 'ps', 'cp', 'sed', 'basename', 'uname'];

async function pack() {
  const folder = makeFolder();
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: CHECKOUT });
  return join(folder, readdirSync(folder)[0]);
}

/** An empty project on a bare machine. npm keeps its settings and its cache. */
function makeMachine() {
  const folder = openFolder(makeFolder());
  folder.write({ 'project/package.json': '{"private": true}' });
  const [bin, project, prefix] = ['bin', 'project', 'prefix'].map((name) => join(folder.dir, name));
  mkdirSync(bin);
  for (const name of PROGRAMS)
    symlinkSync(realpathSync(findProgram(name, process.env, '/')), join(bin, name));
  const own = { PATH: bin, HOME: folder.dir, TMPDIR: folder.dir, npm_config_update_notifier: 'false' };
  return {
    project,
    prefix,
    install: (...args) =>
      execa('npm', ['install', '--no-audit', '--no-fund', ...args], { cwd: project, env: { PATH: bin } }),
    run: (program, ...args) =>
      execa(program, args, { cwd: project, env: own, extendEnv: false, reject: false }),
  };
}

async function expectDemo(machine, enbanc) {
  const { exitCode, stdout, stderr } = await machine.run(enbanc, 'demo');
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toContain('finished: accepted');
}

test('installed globally, with no scripts and no compiler, it opens a real terminal and runs the demo', async () => {
  const machine = makeMachine();
  await machine.install('--global', '--prefix', machine.prefix, '--ignore-scripts', await pack());
  const enbanc = join(machine.prefix, 'bin/enbanc');

  expect((await machine.run(enbanc, 'doctor')).stdout).toContain(
    'opened a terminal, typed into it and read the answer',
  );
  await expectDemo(machine, enbanc);

  // No test here runs on macOS, where every pane fails if this helper has lost its mode.
  const prebuilds = join(machine.prefix, 'lib/node_modules/enbanc/node_modules/node-pty/prebuilds');
  const modes = ['darwin-arm64', 'darwin-x64'].map(
    (name) => statSync(join(prebuilds, name, 'spawn-helper')).mode & 0o111,
  );
  expect(modes).toEqual([0o111, 0o111]);
});

test('installed into a project from a tarball, it runs the demo', async () => {
  const machine = makeMachine();
  await machine.install(await pack());
  await expectDemo(machine, join(machine.project, 'node_modules/.bin/enbanc'));
});

test('installed into a project from a git URL, it builds itself and runs the demo', async () => {
  const machine = makeMachine();
  await machine.install(`git+file://${CHECKOUT}`);
  await expectDemo(machine, join(machine.project, 'node_modules/.bin/enbanc'));
});
