import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkClock } from '../../runners/watchdog/clock.ts';
import { Lingering } from '../../runners/watchdog/lingering.ts';
import { beginScript, NO_LIMITS, scratchFolder } from './rig.ts';

const SPIN = 'while :; do printf .; sleep 0.05; done';

test('a silent agent turns quiet, then stalled, and works again when it prints', async () => {
  const states: string[] = [];
  const { turn, pane } = beginScript('read line; sleep 600', {
    limits: { ...NO_LIMITS, quietMs: 300, stallMs: 3000 },
    onHeartbeat: () => states.push(turn.heartbeat().state),
  });
  await expect.poll(() => states).toEqual(['quiet', 'stalled']);
  pane.type('\r');

  await expect.poll(() => states[2]).toBe('working');
});

test('a change to a file is a sign of life, unless it is in .git or a dependency folder', async () => {
  const cwd = scratchFolder();
  for (const folder of ['.git', 'node_modules', 'src']) mkdirSync(join(cwd, folder));
  const { turn } = beginScript('sleep 600', { cwd, limits: { ...NO_LIMITS, quietMs: 200, stallMs: 2000 } });
  const afterTouching = (...folders) => {
    for (const folder of folders) writeFileSync(join(cwd, folder, 'file'), String(Math.random()));
    return turn.heartbeat().state;
  };

  await expect.poll(() => afterTouching('.git', 'node_modules')).toBe('stalled');
  await expect.poll(() => afterTouching('src')).toBe('working');
});

test('the deadline ends an agent that spins for ever', async () => {
  const { turn } = beginScript(SPIN, { limits: { ...NO_LIMITS, turnMs: 1000 } });

  expect((await turn.outcome).failure).toMatchObject({
    kind: 'deadline',
    message: expect.stringContaining('did not finish in 1s'),
  });
});

test.each([
  ['sleeps', 'sleep 600'],
  ['spins', SPIN],
])('a valid result counts when its agent %s instead of exiting', async (_, linger) => {
  const { turn } = beginScript(`echo done >"$ENBANC_RESULT_FILE"; ${linger}`);

  expect(await turn.outcome).toMatchObject({ result: 'done\n', failure: null });
});

test('an agent whose result is not valid yet is left to work', async () => {
  const { turn } = beginScript('echo { >"$ENBANC_RESULT_FILE"; sleep 600', {
    isValid: (result) => result.includes('}'),
    limits: { ...NO_LIMITS, turnMs: 4500 },
  });

  expect((await turn.outcome).failure?.kind).toBe('deadline');
});

test('the grace starts again when the answer changes', () => {
  const lingering = new Lingering<string>();
  const silentAt = (elapsedMs) => ({ state: 'working', elapsedMs, silentMs: elapsedMs }) as const;

  expect(lingering.overdue('draft', silentAt(0), false)).toBeNull();
  expect(lingering.overdue('final', silentAt(4000), false)).toBeNull();
  expect(lingering.overdue('final', silentAt(6000), false)).toBeNull();
  expect(lingering.overdue('final', silentAt(7000), false)).toBe('final');
});

test('the clock counts neither a pause nor a sleep of the machine', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const clock = new WorkClock();

  vi.advanceTimersByTime(100);
  clock.pause();
  vi.advanceTimersByTime(5000);
  clock.resume();
  vi.advanceTimersByTime(100);
  expect(clock.read()).toBe(200);

  vi.advanceTimersByTime(3_600_000);
  expect(clock.read()).toBe(200);
});
