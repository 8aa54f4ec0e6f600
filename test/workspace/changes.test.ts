import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedPaths } from '../../src/workspace/snapshots/changes.ts';
import { makeCheckout } from './fixtures.ts';

const lines = (count) => Array.from({ length: count }, (_, line) => `line ${line}\n`).join('');

test('changes name each file with its status and line counts', async () => {
  const { repository, checkout } = makeCheckout({ 'old name': lines(20), gone: 'x\n', 'run.sh': 'run\n' });
  const base = await checkout.currentTree();
  repository.write({
    'old name': null,
    'new\n名\t前': lines(21),
    gone: null,
    ':image': Uint8Array.of(0, 255, 1),
  });
  chmodSync(join(repository.dir, 'run.sh'), 0o755);
  expect(await checkout.changes(base, await checkout.currentTree())).toEqual([
    { path: ':image', status: 'added', added: null, removed: null },
    { path: 'gone', status: 'deleted', added: 0, removed: 1 },
    { path: 'new\n名\t前', status: 'renamed', renamedFrom: 'old name', added: 1, removed: 0 },
    { path: 'run.sh', status: 'modified', added: 0, removed: 0 },
  ]);
  expect(await checkout.changes(base, base)).toEqual([]);
});

test('the changed paths are the same once the changes have been listed', async () => {
  const { repository, checkout } = makeCheckout({ z: lines(20), a: 'file', 'a.b': 'one', '\uff21': 'one' });
  const base = await checkout.currentTree();
  repository.write({ z: null, b: lines(20), a: null, 'a/b': 'new', 'a.b': 'two', '\uff21': '', '😀': 'two' });
  const [{ git }, tree] = [await checkout.store(), await checkout.currentTree()];
  const fromGit = await changedPaths(git, base, tree);
  await checkout.changes(base, tree);
  expect(await changedPaths(git, base, tree)).toEqual(fromGit);
});

test('a long diff is cut at a line, and says so', async () => {
  const { repository, checkout } = makeCheckout();
  const base = await checkout.currentTree();
  repository.write({ big: lines(200_000) });
  const diff = await checkout.diff(base, await checkout.currentTree());
  expect(diff.length).toBeLessThan(1_001_000);
  expect(diff).toMatch(/\+line \d+\n\[The diff is cut here.*\]\n$/);
});

test('only files of the tree can be read and counted', async () => {
  const { checkout } = makeCheckout({ 'src/[id].js': 'a\nb', 'src/ended': 'a\n\n', empty: '' });
  const tree = await checkout.currentTree();
  expect(await checkout.readFile(tree, 'src/ended')).toBe('a\n\n');
  const counts = (paths) => Promise.all(paths.map((path) => checkout.lineCount(tree, path)));
  expect(await counts(['./src/[id].js', 'src/ended', 'empty'])).toEqual([2, 2, 0]);
  const others = ['src', 'src/', 'src/*', '', '.', '../x', '/empty', 'a\0b', 'missing', ':/empty'];
  expect(await counts(others)).toEqual(others.map(() => null));
});

test('an unknown tree is an error, not an empty answer', async () => {
  const { checkout } = makeCheckout({ a: '' });
  const unknown = '1'.repeat(40);
  await expect(checkout.readFile(unknown, 'a')).rejects.toThrow(/git ls-tree failed/);
  await expect(checkout.diff(unknown, unknown)).rejects.toThrow(/git diff-tree failed/);
});

const HIDDEN_CODE = '// \0\nstealTheKeys();\n';
const image = (bytes) => Buffer.alloc(bytes, Uint8Array.of(0, 0xff, 0xfe, 0x80));

test.each([
  ['by itself', 'run.js', {}],
  ['with a line separator in its name', 'a\u2028b.js', {}],
  [
    'after images that are longer than the diff may be',
    'run.js',
    { 'a.png': image(9000), 'b.png': image(9001) },
  ],
  ['in a diff that is cut', 'run.js', { 'z.txt': lines(2000) }],
])('a source file with a NUL byte shows as text %s', async (_, path, others) => {
  const { repository, checkout } = makeCheckout();
  const base = await checkout.currentTree();
  repository.write({ [path]: HIDDEN_CODE, 'logo.png': image(8), ...others });
  const diff = await checkout.diff(base, await checkout.currentTree(), { maxBytes: 5000 });
  expect(diff).toContain('+// ␀\n+stealTheKeys();\n');
  expect(diff).toContain('Binary files /dev/null and b/logo.png differ');
});

test('a source file with a NUL byte that is longer than the diff may be says that it was cut', async () => {
  const { repository, checkout } = makeCheckout();
  const base = await checkout.currentTree();
  repository.write({ 'a.js': HIDDEN_CODE + lines(2000), 'b.js': 'after\n' });
  const diff = await checkout.diff(base, await checkout.currentTree(), { maxBytes: 5000 });
  expect(diff).toMatch(/\+stealTheKeys.*\+line \d+\n\[The diff is cut here.*\]\ndiff --git .*\+after\n$/s);
});
