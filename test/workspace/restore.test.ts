import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder, makeRepository } from '../support/repository.ts';
import { checkoutOf, fingerprint, leaveWorkInProgress, makeCheckout } from './fixtures.ts';

test('restoring goes back byte for byte, and can itself be undone', async () => {
  const { repository, checkout } = makeCheckout({
    '.gitattributes': '* text=auto\n',
    '.gitignore': '*.log\n',
  });
  leaveWorkInProgress(repository);
  repository.write({
    'dos 名\n.txt': 'a\r\n',
    image: Uint8Array.of(0, 255),
    'run.sh': '',
    'a/b': '',
    'x.log': '',
  });
  chmodSync(join(repository.dir, 'run.sh'), 0o755);
  symlinkSync('image', join(repository.dir, 'link'));
  const before = fingerprint(repository.dir);
  const base = await checkout.snapshot('base');

  repository.write({
    'dos 名\n.txt': null,
    link: null,
    'link/new': '',
    a: null,
    image: 'text',
    'new/deep/file': '',
  });
  repository.write({ a: 'a file now', 'untracked.txt': null });
  chmodSync(join(repository.dir, 'run.sh'), 0o644);
  const after = fingerprint(repository.dir);

  const replaced = await checkout.restore(base.tree);
  expect(fingerprint(repository.dir)).toEqual(before);
  expect(existsSync(join(repository.dir, 'new'))).toBe(false);
  repository.git('gc', '--prune=now');
  const collected = fingerprint(join(repository.dir, '.git'));
  await checkout.restore(replaced.tree);
  const workingFiles = (marks) => Object.entries(marks).filter(([path]) => !path.startsWith('.git/'));
  expect(workingFiles(fingerprint(repository.dir))).toEqual(workingFiles(after));
  expect(fingerprint(join(repository.dir, '.git'))).toEqual(collected);
});

test('ignored files in the way are saved, and other ignored files stay', async () => {
  const { repository, checkout } = makeCheckout();
  repository.write({ same: 'old', file: 'old', 'folder/a': 'old' });
  const base = await checkout.snapshot('base');
  repository.write({ file: null, folder: null });
  repository.write({
    '.gitignore': 'same\nfile\nfolder\nother\n',
    same: '1',
    'file/deep/a': '2',
    folder: '3',
    other: '4',
  });
  const { tree } = await checkout.restore(base.tree);
  expect(['same', 'file', 'folder/a', 'other'].map(repository.read)).toEqual(['old', 'old', 'old', '4']);
  const saved = await checkout.readFiles(tree, ['same', 'file/deep/a', 'folder', 'other']);
  expect(Object.fromEntries(saved)).toEqual({ same: '1', 'file/deep/a': '2', folder: '3' });
});

test('a file that shows only because its ignore rule was dropped stays', async () => {
  const { repository, checkout } = makeCheckout({ '.gitignore': '.env\n', '.env': 'secret' });
  const base = await checkout.snapshot('base');
  repository.write({ '.gitignore': null });
  await checkout.restore(base.tree);
  expect(repository.read('.env')).toBe('secret');
  expect(await checkout.currentTree()).toBe(base.tree);
});

test('nothing is written through a link that took the place of a folder', async () => {
  const { repository, checkout } = makeCheckout({ 'src/a': 'ours' });
  const base = await checkout.snapshot('base');
  const elsewhere = makeFolder();
  writeFileSync(join(elsewhere, 'a'), 'theirs');
  repository.write({ src: null, '.git/info/exclude': 'src\n' });
  symlinkSync(elsewhere, join(repository.dir, 'src'));
  await checkout.restore(base.tree);
  expect(repository.read('src/a')).toBe('ours');
  expect(readFileSync(join(elsewhere, 'a'), 'utf8')).toBe('theirs');
});

test('a repository in the way stops the restore before it changes anything', async () => {
  const { repository, checkout } = makeCheckout({ lib: 'a file', other: 'one' });
  const base = await checkout.snapshot('base');
  repository.write({ lib: null, other: 'two' });
  makeRepository({ a: '' }, join(repository.dir, 'lib'));
  const before = fingerprint(repository.dir);
  await expect(checkout.restore(base.tree)).rejects.toThrow(/Move the folder away/);
  expect(fingerprint(repository.dir)).toEqual(before);
});

test('excluded paths are left as they are', async () => {
  const repository = makeRepository({ 'loop/state': 'one' });
  const checkout = checkoutOf(repository.dir);
  const base = await checkout.snapshot('base');
  repository.write({ 'loop/state': 'two', 'loop/new': 'new' });
  await checkout.at(repository.dir, ['loop']).restore(base.tree);
  expect(['loop/state', 'loop/new'].map(repository.read)).toEqual(['two', 'new']);
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 is saved, removed and restored',
  async () => {
    const { repository, checkout } = makeCheckout({ '名/a': '' });
    const base = await checkout.snapshot('base');
    const file = Buffer.concat([Buffer.from(`${repository.dir}/名/caf`), Buffer.of(0xe9)]);
    writeFileSync(file, 'latin');
    const replaced = await checkout.restore(base.tree);
    expect(existsSync(file)).toBe(false);
    await checkout.restore(replaced.tree);
    expect(readFileSync(file, 'utf8')).toBe('latin');
  },
);
