import { expect, test } from 'vitest';
import { runUnattended } from '../../src/github/run-unattended.ts';
import { isRunning } from '../support/project.ts';

test('a program that hangs is ended, with its children', async () => {
  const ending = await runUnattended('sh', ['-c', 'sleep 60 & echo $!; wait'], { timeoutMs: 700 });
  expect(ending).toMatchObject({ ok: false, isTimedOut: true, complaint: 'sh did not finish in 700ms' });
  await expect.poll(() => isRunning(Number(ending.output))).toBe(false);
});

test('a daemon that keeps the output open does not hold up the result', async () => {
  const ending = await runUnattended('sh', ['-c', 'sleep 60 & echo $!'], { timeoutMs: 30_000 });
  process.kill(Number(ending.output));
  expect(ending.ok).toBe(true);
});
