import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { holderOf, tryLock } from '../../src/runs/lock.ts';
import { makeFolder } from '../support/repository.ts';

const claim = (run) => ({ run, socket: null });

test('a lock has one holder until it is released', () => {
  const folder = makeFolder();
  const first = tryLock(folder, claim('first'));

  expect(tryLock(folder, claim('second'))).toBeNull();
  expect(holderOf(folder)).toMatchObject({ run: 'first', pid: process.pid });
  first.release();
  expect(holderOf(folder)).toBeNull();
  expect(tryLock(folder, claim('second'))).not.toBeNull();
});

test('a lock clears itself when its pid has passed to another process', () => {
  const folder = makeFolder();
  writeFileSync(
    join(folder, '1'),
    JSON.stringify({ ...claim('old'), pid: process.pid, started: 'before the reboot' }),
  );

  expect(tryLock(folder, claim('new'))).not.toBeNull();
});
