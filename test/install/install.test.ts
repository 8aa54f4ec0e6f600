import { cpSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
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

test('installed globally from a git URL, it builds itself, outlives the clone, and runs the demo', async () => {
  const machine = makeMachine();
  await machine.install('--global', '--prefix', machine.prefix, `git+file://${CHECKOUT}`);
  const installed = join(machine.prefix, 'lib/node_modules');
  expect(readdirSync(installed)).toEqual(['enbanc']);
  expect(lstatSync(join(installed, 'enbanc')).isDirectory()).toBe(true);
  expect(readdirSync(join(installed, 'enbanc/node_modules'))).toEqual(['node-addon-api', 'node-pty']);
  await expectDemo(machine, join(machine.prefix, 'bin/enbanc'));
});

test('a project that has installed it gets the types, and tests a protocol on the kit', async () => {
  const machine = makeMachine();
  await machine.install(await pack());
  const project = openFolder(machine.project);
  const tool = (path, ...args) => machine.run('node', join(CHECKOUT, 'node_modules', path), ...args);
  cpSync(join(machine.project, 'node_modules/enbanc/examples'), join(machine.project, 'examples'), {
    recursive: true,
  });
  const compilerOptions = {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
  };
  project.write({
    'package.json': JSON.stringify({ ...JSON.parse(project.read('package.json')), type: 'module' }),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'kit.ts': kitUser("(await import('./examples/tests-first.ts')).default"),
    'plain.js': kitUser("'examples/tests-first.ts'"),
    'node.test.js':
      "import { test } from 'node:test'; import { play } from './plain.js'; test('it plays', play);",
    'vite.test.js': "import { play } from './kit.ts'; test('it plays', play);",
  });
  expect(await tool('typescript/bin/tsc')).toMatchObject({ exitCode: 0, stdout: '' });
  expect(await machine.run('node', '--test', 'node.test.js')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/pass 1\b/),
  });
  expect(await tool('vitest/vitest.mjs', 'run', '--globals', 'vite.test.js')).toMatchObject({ exitCode: 0 });

  const example = project.read('examples/tests-first.ts');
  project.write({
    'role.ts': example.replace("turn('coder'", "turn('codr'"),
    'option.ts': example.replace('options.tests', 'options.test'),
    'value.ts': example.replace("default('test')", 'default(1)'),
  });
  const { stdout } = await tool('typescript/bin/tsc');
  expect(stdout).toMatch(/^role\.ts.*"codr"/m);
  expect(stdout).toMatch(/^option\.ts.*Property 'test' does not exist/m);
  expect(stdout).toMatch(/^value\.ts.*error/m);
  expect(project.read('node_modules/enbanc/dist/types/src/engine/run.d.ts')).toMatch(/\*\/\s+turn</);
});

/** A module that is both JavaScript and TypeScript. Its `play` throws unless the kit works, and shares the API's classes. */
function kitUser(protocol) {
  return `import { UsageError } from 'enbanc';
import { testRun } from 'enbanc/testing';

export async function play() {
  const run = await testRun(${protocol}, {
    checks: ['test ! -e test/a.txt || test -e src/a.txt'],
    agents: {
      tester: (turn) => (turn.write('test/a.txt', 'a'), 'Wrote a test.'),
      coder: (turn) => (turn.write('src/a.txt', 'a'), 'Wrote the code.'),
      critic: () => ({ passed: true, summary: 'Fine.' }),
    },
  });
  const { outcome } = await run.play().finally(run.dispose);
  if (outcome !== 'accepted') throw new Error('The run is ' + outcome);
  const refusal = await testRun('unknown', { agents: {} }).catch((error) => error);
  if (!(refusal instanceof UsageError)) throw new Error('The kit has classes of its own.');
}
`;
}
