import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const CHECKOUT = resolve(import.meta.dirname, '../..');

/** Each block of code begins with a comment that names its file. */
const FILES = Object.fromEntries(
  [...readFileSync('docs/writing-protocols.md', 'utf8').matchAll(/^```[jt]s\n\/\/ (\S+)\n(.*?)^```/gms)].map(
    ([, path, code]) => [path, code],
  ),
);

test('the tutorial’s protocol has types with nothing installed, and its test passes', async () => {
  const project = makeProject();
  const node = (...args) =>
    execa(process.execPath, args, { cwd: project.dir, env: project.env, extendEnv: false, reject: false });
  const tsc = (...args) => node(join(CHECKOUT, 'node_modules/typescript/bin/tsc'), ...args);
  expect(Object.keys(FILES)).toEqual(['.enbanc/protocols/pair.ts', 'test/pair.test.mjs']);

  for (const name of ['pair', 'untouched']) await project.enbanc('protocol', 'new', name);
  const misspelt = FILES['.enbanc/protocols/pair.ts'].replace("turn('author'", "turn('autor'");
  project.write({ ...FILES, '.enbanc/protocols/misspelt.ts': misspelt });
  expect((await tsc('-p', '.enbanc')).stdout.split('\n')).toEqual([
    expect.stringMatching(/misspelt\.ts.*"autor"/),
  ]);

  project.write({ 'tsconfig.json': '{}', 'own.ts': '' });
  expect((await tsc('--listFilesOnly')).stdout).not.toContain('.enbanc');

  mkdirSync(join(project.dir, 'node_modules'));
  symlinkSync(CHECKOUT, join(project.dir, 'node_modules/enbanc'));
  expect(await node('--test')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/pass 1\b/) });
});
