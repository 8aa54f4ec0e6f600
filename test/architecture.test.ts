import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

/** What each layer may import, beside itself and `src/base`. */
const ALLOWED = {
  'src/cli': ['src', 'ui', 'runners', 'themes', 'protocols', 'package.json'],
  ui: ['src', 'themes', 'package.json'],
  'src/reports': ['src'],
  'src/host': ['src', 'runners', 'protocols'],
  'src/runs': ['src', 'runners'],
  'src/config': ['runners/agents/project-files.ts', 'src/engine'],
  protocols: ['src'],
  'src/evidence': ['src/workspace', 'src/engine/vocabulary.ts'],
  'src/workspace': ['runners/agents/project-files.ts', 'src/engine/vocabulary.ts'],
  'src/policy': ['src/engine'],
  'src/engine': [],
  'src/base': [],
  runners: [],
  themes: [],
};

function sourcesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(folder, name));
}

function importsOf(file) {
  return [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => name);
}

test.each(Object.entries(ALLOWED))('%s imports only downward', (layer, allowed) => {
  const strays = sourcesIn(layer).flatMap((file) =>
    importsOf(file)
      .filter((name) => name.startsWith('.'))
      .map((name) => join(dirname(file), name))
      .filter(
        (target) => ![layer, 'src/base', ...allowed].some((root) => `${target}/`.startsWith(`${root}/`)),
      )
      .map((target) => `${file} imports ${target}`),
  );
  expect(strays).toEqual([]);
});

test('the engine knows no React and starts no process', () => {
  const forbidden = /^(react|ink|zustand|execa|node-pty|node:child_process)$/;
  expect(
    sourcesIn('src/engine').filter((file) => importsOf(file).some((name) => forbidden.test(name))),
  ).toEqual([]);
});

test('neither the engine nor a screen names a protocol', () => {
  const protocols = readdirSync('protocols').filter((name) => !name.includes('.'));
  const files = ['src/engine', 'ui/screens', 'ui/cockpit'].flatMap(sourcesIn);
  const naming = files.filter((file) =>
    new RegExp(`\\b(${protocols.join('|')})\\b`, 'i').test(readFileSync(file, 'utf8')),
  );
  expect(naming).toEqual([]);
});

test('zod is imported as a namespace, since its `z` would put all its locales into the bundle', () => {
  const files = Object.keys(ALLOWED).flatMap(sourcesIn);
  expect(files.filter((file) => readFileSync(file, 'utf8').includes("import { z } from 'zod'"))).toEqual([]);
});
