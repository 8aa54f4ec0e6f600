import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitPaths, squashOnto, uncommittedPaths } from '../../src/workspace/commits.ts';
import { makeRepository } from '../support/repository.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

/** A commit beside `main`, which is checked out again afterwards. */
function sideCommit(repository, files) {
  const base = repository.git('rev-parse', 'HEAD');
  repository.git('switch', '--quiet', '--detach');
  repository.write(files);
  repository.commit('Side');
  const commit = repository.git('rev-parse', 'HEAD');
  repository.git('switch', '--quiet', 'main');
  return { base, commit, message: 'Land it', id: 'run/land' };
}

test('a commit takes only its own paths, and leaves what else is staged', async () => {
  const repository = makeRepository({ 'a.txt': 'a', 'gone.txt': 'x', 'mine.txt': 'm' });
  repository.write({ 'a.txt': 'b', 'new [1].txt': 'n', 'gone.txt': null, 'mine.txt': 'staged' });
  repository.git('add', 'mine.txt');

  await commitPaths(repository.dir, {
    message: 'Work',
    id: 'run/1',
    includes: (path) => path !== 'mine.txt',
  });

  expect(repository.git('show', '--name-status', '--format=%s')).toBe(
    'Work\n\nM\ta.txt\nD\tgone.txt\nA\tnew [1].txt',
  );
  expect(repository.git('status', '--porcelain')).toBe('M  mine.txt');
  expect(await uncommittedPaths(repository.dir)).toEqual(['mine.txt']);
});

test('a second try finds the commit of the first, and a clean checkout gives none', async () => {
  const { dir, write, git } = makeRepository();
  write({ 'a.txt': 'a' });
  const first = await commitPaths(dir, { message: 'Work', id: 'run/1' });
  expect(await commitPaths(dir, { message: 'More', id: 'run/10' })).toBeNull();
  write({ 'a.txt': 'later' });

  expect(await commitPaths(dir, { message: 'Work', id: 'run/1' })).toBe(first);
  expect(git('log', '--format=%s')).toBe('Work');
});

test('a commit on an earlier parent folds in those since', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  const parent = repository.git('rev-parse', 'HEAD');
  repository.write({ 'b.txt': 'b' });
  repository.commit('wip');

  await commitPaths(repository.dir, { message: 'Whole', id: 'run/1', parent });

  expect(repository.git('log', '--format=%s')).toBe('Whole\nStart');
  expect(repository.git('ls-tree', '--name-only', 'HEAD')).toBe('a.txt\nb.txt');
});

test('a squash merges with what has landed since, once, and keeps uncommitted work', async () => {
  const repository = makeRepository({ 'a.txt': LINES, 'mine.txt': 'm' });
  const side = sideCommit(repository, {
    'a.txt': LINES.replace('one', 'ONE'),
    'data.bin': Uint8Array.of(0, 1, 2),
    'ops/x': 'x',
  });
  repository.write({ 'a.txt': LINES.replace('seven', 'SEVEN') });
  repository.commit('Meanwhile');
  repository.write({ 'mine.txt': 'edited' });
  const request = { ...side, includes: (path) => !path.startsWith('ops/') };

  const landed = await squashOnto(repository.dir, request);

  expect(await squashOnto(repository.dir, request)).toEqual(landed);
  expect(repository.git('log', '--format=%s')).toBe('Land it\nMeanwhile\nStart');
  expect(repository.read('a.txt')).toBe(LINES.replace('one', 'ONE').replace('seven', 'SEVEN'));
  expect(repository.read('data.bin')).toBe('\x00\x01\x02');
  expect(existsSync(join(repository.dir, 'ops'))).toBe(false);
  expect(repository.git('status', '--porcelain')).toBe(' M mine.txt');
});

test('a squash that was cut off between the files and the branch is finished', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  const side = sideCommit(repository, { 'a.txt': 'b', 'b.txt': 'new' });
  await squashOnto(repository.dir, side);
  repository.git('reset', '--soft', 'HEAD~');

  await squashOnto(repository.dir, side);

  expect(repository.git('log', '--format=%s')).toBe('Land it\nStart');
  expect(repository.git('status', '--porcelain')).toBe('');
});

test('a conflict, or an uncommitted file in the way, changes nothing', async () => {
  const repository = makeRepository({ 'a.txt': 'a\n' });
  const side = sideCommit(repository, { 'a.txt': 'theirs\n', 'b.txt': 'b' });
  repository.write({ 'a.txt': 'ours\n' });

  await expect(squashOnto(repository.dir, side)).rejects.toThrow('a.txt');
  expect(repository.read('a.txt')).toBe('ours\n');
  repository.commit('Ours');

  expect(await squashOnto(repository.dir, side)).toEqual({ conflicts: ['a.txt'] });
  expect(repository.git('log', '--format=%s')).toBe('Ours\nStart');
  expect(repository.git('status', '--porcelain')).toBe('');
});
