import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findInstalled } from '../../src/workspace/ignored/installs.ts';
import { makeFolder } from '../support/repository.ts';

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The files that count as patches, where all of a folder was written during the run, at these seconds. */
function patchesIn(folder, seconds, { texts = {}, scripts = {}, patches = [] } = {}) {
  const root = makeFolder();
  const files = new Map();
  for (const [path, at] of Object.entries(seconds)) {
    write(join(root, folder, path), texts[path] ?? '{}');
    files.set(`${folder}/${path}`, { mtimeMs: Date.now() + at * 1000 });
  }
  const manifest = JSON.stringify({ dependencies: { left: '1' }, scripts }, null, 2);
  const manifests = { texts: new Map([['package.json', manifest]]), patches, haveChanged: true };
  const isInstalled = findInstalled(root, { path: folder, files }, [...files.keys()], manifests);
  return [...files.keys()].filter((path) => !isInstalled(path)).map((path) => path.slice(folder.length + 1));
}

const PATCHED = { 'left/package.json': 10, 'left/index.js': 20, '.yarn-integrity': 11 };

test.each([11, 30])(
  'a file that is written after its package is a patch, with the last install at %d',
  (at) => {
    const times = { ...PATCHED, '.yarn-integrity': at };
    expect(patchesIn('node_modules', times)).toEqual(['left/index.js']);
    expect(patchesIn('node_modules', { ...times, 'left/index.js': 10 })).toEqual([]);
    const python = {
      'site-packages/left/a.py': 5,
      'site-packages/left/b.py': 20,
      'site-packages/left-1.dist-info/RECORD': 11,
      'site-packages/right-1.dist-info/RECORD': at,
    };
    const texts = { 'site-packages/left-1.dist-info/RECORD': 'left/a.py,,\nleft/b.py,,\n' };
    expect(patchesIn('.venv', python, { texts })).toEqual(['site-packages/left/b.py']);
  },
);

test.each([
  ['as published, since it came late over the network', 'one\ntwo\n', []],
  ['cut short', 'one\n', ['left/index.js']],
])('npm’s cache tells a file that is %s', (_, text, patches) => {
  const archive = gzipSync('\0{}\0\0one\ntwo\n\0');
  const digest = createHash('sha512').update(archive).digest();
  const cache = makeFolder();
  const name = digest.toString('hex').replace(/^(..)(..)/, '$1/$2/');
  write(join(cache, '_cacache/content-v2/sha512', name), archive);
  vi.stubEnv('npm_config_cache', cache);
  onTestFinished(() => vi.unstubAllEnvs());

  const packages = { 'node_modules/left': { integrity: `sha512-${digest.toString('base64')}` } };
  const texts = { '.package-lock.json': JSON.stringify({ packages }), 'left/index.js': text };
  const times = { 'left/package.json': 10, 'left/index.js': 20, '.package-lock.json': 30 };
  expect(patchesIn('node_modules', times, { texts })).toEqual(patches);
});

test.each([
  [15, []],
  [25, ['left/index.js']],
])('without npm’s cache, only a long pause tells a patch: at %d', (at, patches) => {
  const times = { 'left/package.json': 10, 'left/index.js': at, '.package-lock.json': 30 };
  expect(patchesIn('node_modules', times)).toEqual(patches);
});

test('what a package’s own install script may have written is no patch', () => {
  const texts = { 'left/package.json': '{"scripts": {"postinstall": "node build.js"}}' };
  expect(patchesIn('node_modules', { ...PATCHED, '.yarn-integrity': 30 }, { texts })).toEqual([]);
});

test.each([
  ['patch-package', ['patches/left+1.0.0.patch'], []],
  ['patch-package', ['patches/other+1.0.0.patch'], ['left/index.js']],
  ['husky && npm run build', [], ['left/index.js']],
  ['husky && node mend.js', [], []],
])('the project’s script "%s", with %j, leaves %j as patches', (postinstall, patches, expected) => {
  expect(patchesIn('node_modules', PATCHED, { scripts: { postinstall }, patches })).toEqual(expected);
});

test.each([
  ['as its patch file leaves it', 'patch-package', 'mended\n', true],
  ['edited again since', 'patch-package', 'mended twice\n', false],
  ['whose patch file no install applies', 'husky', 'mended\n', false],
])('a file of an old package, %s', (_, postinstall, text, expected) => {
  const root = makeFolder();
  const [path, patch] = ['node_modules/left/index.js', 'patches/left+1.0.0.patch'];
  const id = createHash('sha1').update('blob 7\0mended\n').digest('hex').slice(0, 7);
  write(join(root, patch), `diff --git a/${path} b/${path}\nindex 1234567..${id} 100644\n`);
  write(join(root, path), text);
  const files = new Map([path, 'node_modules/left/package.json'].map((each) => [each, { mtimeMs: 0 }]));
  const manifest = JSON.stringify({ dependencies: { left: '1' }, scripts: { postinstall } }, null, 2);
  const manifests = { texts: new Map([['package.json', manifest]]), patches: [patch], haveChanged: false };

  expect(findInstalled(root, { path: 'node_modules', files }, [path], manifests)(path)).toBe(expected);
});
