import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discardCopies } from '../../src/workspace/copies/discard.ts';
import { makeFolder } from '../support/repository.ts';

test('large copies make way at once and then go, and what a link in them leads to stays', async () => {
  const [users, copies] = [makeFolder(), join(makeFolder(), 'copies')];
  const copy = join(copies, 'judge');
  writeFileSync(join(users, 'work.txt'), 'mine');
  mkdirSync(join(copy, 'closed'), { recursive: true });
  for (let file = 0; file < 3100; file++) writeFileSync(join(copy, 'closed', String(file)), '');
  chmodSync(join(copy, 'closed'), 0o500);
  symlinkSync(users, join(copy, 'link'));
  symlinkSync(users, join(copies, 'another-judge'));

  await discardCopies(copies);
  expect(existsSync(copy)).toBe(false);
  await expect.poll(() => existsSync(copies)).toBe(false);
  expect(readFileSync(join(users, 'work.txt'), 'utf8')).toBe('mine');
});
