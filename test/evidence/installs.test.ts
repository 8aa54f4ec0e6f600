import { expect, test } from 'vitest';
import { findInstalled } from '../../src/workspace/ignored/installs.ts';

/** The files that count as patches, where all of a folder was written during the run, at these seconds. */
function patchesIn(folder, seconds, manifest = '{"dependencies": {"left": "1"}}') {
  const files = new Map(
    Object.entries(seconds).map(([path, at]) => [`${folder}/${path}`, { mtimeMs: at * 1000 }]),
  );
  const manifests = { texts: new Map([['package.json', manifest]]), haveChanged: true };
  const isInstalled = findInstalled('/nowhere', { path: folder, files }, [...files.keys()], manifests);
  return [...files.keys()].filter((path) => !isInstalled(path));
}

const PATCHED = { 'left/package.json': 10, 'left/index.js': 20, '.package-lock.json': 11 };

test('a file that is written after its package was installed is a patch', () => {
  expect(patchesIn('node_modules', PATCHED)).toEqual(['node_modules/left/index.js']);
  expect(patchesIn('node_modules', { ...PATCHED, 'left/index.js': 10 })).toEqual([]);
  const python = {
    'site-packages/left/a.py': 10,
    'site-packages/left/b.py': 20,
    'site-packages/left-1.dist-info/RECORD': 11,
  };
  expect(patchesIn('.venv', python)).toEqual(['.venv/site-packages/left/b.py']);
});

test('what the project’s own script may have written after the install is none', () => {
  const manifest = '{"dependencies": {"left": "1"}, "scripts": {"postinstall": "patch-package"}}';
  expect(patchesIn('node_modules', PATCHED, manifest)).toEqual([]);
});
