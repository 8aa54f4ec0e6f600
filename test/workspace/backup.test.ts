import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUpIgnored } from '../../src/workspace/ignored/backup.ts';
import { findLosses } from '../../src/workspace/ignored/losses.ts';
import { describeIgnored } from '../../src/workspace/ignored/survey.ts';
import { makeFolder, makeRepository } from '../support/repository.ts';

const MEGABYTE = 'x'.repeat(2 ** 20);

async function backUp(files, limits) {
  const repository = makeRepository({ 'src/app.ts': '' });
  repository.write(files);
  const [root, folder] = [repository.dir, join(makeFolder(), 'backup')];
  const tops = new Set(Object.keys(files).map((path) => path.split('/')[0]));
  const ignored = await Promise.all([...tops].map((path) => describeIgnored(root, path)));
  const backup = await backUpIgnored({ root, ignored, tracked: ['src/app.ts'] }, folder, limits);
  const losses = () => findLosses(root, folder, backup, () => true);
  return { ...repository, backup, losses, paths: backup.files.map(({ path }) => path).sort() };
}

test('source is backed up, and what a build or an install made is not', async () => {
  const own = ['scratch.py', 'tries/app.js'];
  const made = ['lib/app.js', 'dist/main.js', 'native.so', 'node_modules/a/index.js'];
  const { paths, backup } = await backUp(Object.fromEntries([...own, ...made].map((path) => [path, 'x'])));
  expect([paths, backup.uncovered]).toEqual([own, []]);
});

test('a file among build output is backed up last, and is lost only when it is gone', async () => {
  const files = { 'build/notes.md': 'mine', 'build/stats.json': '1', 'build/app.ts': '', 'table.csv': '' };
  const { dir, write, paths, losses } = await backUp({
    ...files,
    'build/main-1a2b.js': '',
    '.next/trace': '',
  });
  expect(paths).toEqual(['build/notes.md', 'build/stats.json', 'table.csv']);
  rmSync(join(dir, 'build'), { recursive: true });
  write({ 'build/stats.json': '2' });
  expect(await losses()).toEqual({ kept: ['build/notes.md'], destroyed: [] });

  const few = await backUp(files, { files: 2, megabytes: 1 });
  expect([few.paths, few.backup.uncovered]).toEqual([['build/notes.md', 'table.csv'], []]);
});

test('of too many files, those of a person come first, and the rest are named', async () => {
  const pages = Array.from({ length: 101 }, (_, index) => [`crawl/${index}.html`, '']);
  const files = { 'scratch.py': '', '.env': '', 'table.csv': '', ...Object.fromEntries(pages) };
  const { paths, backup } = await backUp(files, { files: 2, megabytes: 1 });
  expect([paths, backup.uncovered]).toEqual([
    ['.env', 'scratch.py'],
    ['table.csv', 'crawl'],
  ]);
});

test('a write in place is found, and the file is kept unless it was too large to copy', async () => {
  const files = { 'a.csv': MEGABYTE.repeat(2), 'b.csv': MEGABYTE.repeat(3), 'c.csv': MEGABYTE.repeat(4) };
  const { dir, write, backup, losses } = await backUp(files, { files: 9, megabytes: 3 });
  write({ 'a.csv': `y${files['a.csv']}`, 'b.csv': 'y' });
  rmSync(join(dir, 'c.csv'));
  const hasReflinks = backup.uncovered.length === 0;
  expect(await losses()).toEqual(
    hasReflinks
      ? { kept: ['a.csv', 'b.csv', 'c.csv'], destroyed: [] }
      : { kept: ['a.csv', 'c.csv'], destroyed: ['b.csv'] },
  );
});

test('a file that is added to, or generated again, is no loss', async () => {
  const files = { 'notes.md': 'mine\n', 'data.csv': MEGABYTE.repeat(2), 'schema.py': '# Generated\na = 1' };
  const { dir, write, losses } = await backUp(files);
  write({ 'notes.md': 'theirs\nmine\n', 'schema.py': '# Generated\na = 2' });
  appendFileSync(join(dir, 'data.csv'), 'more');
  expect(await losses()).toEqual({ kept: [], destroyed: [] });
});
