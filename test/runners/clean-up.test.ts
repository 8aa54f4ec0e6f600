import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { identify, isAlive } from '../../runners/processes/identity.ts';
import { reapLeftovers } from '../../runners/processes/reap.ts';
import {
  announced,
  beginScript,
  fixture,
  isStopped,
  NO_LIMITS,
  SCATTER,
  scattered,
  scratchFolder,
} from './rig.ts';

test.each([
  ['exits', ({ pane }) => pane.type('\r')],
  ['is killed', ({ turn }) => process.kill(turn.pid, 'SIGKILL')],
  ['is interrupted', ({ turn }) => turn.interrupt()],
])('nothing that an agent scattered is left after it %s', async (_, end) => {
  const running = beginScript(`${SCATTER}; read line`);
  const sleepers = await scattered(running.cwd);
  end(running);
  await running.turn.outcome;

  expect(sleepers.filter(isAlive)).toEqual([]);
});

test('a child that ignores SIGTERM is asked first, and then killed', async () => {
  const stubborn = 'trap "touch asked" TERM; trap "" HUP; echo $$ >child.pid; while :; do sleep 1; done';
  const { turn, cwd } = beginScript(`sh -c '${stubborn}' & wait`);
  const child = await announced(cwd, 'child');
  const askedAt = performance.now();
  turn.interrupt();

  expect((await turn.outcome).failure?.kind).toBe('interrupted');
  // A lower bound, which no load can break.
  expect(performance.now() - askedAt).toBeGreaterThan(9900);
  expect(existsSync(join(cwd, 'asked'))).toBe(true);
  expect(isAlive(child)).toBe(false);
});

test("ending one turn leaves another's processes alone", async () => {
  const first = beginScript('sleep 600');
  const second = beginScript(`${SCATTER}; sleep 600`);
  const sleepers = await scattered(second.cwd);
  first.turn.interrupt();
  await first.turn.outcome;

  expect(sleepers.filter(isAlive)).toHaveLength(3);
});

test('freezing stops every process and the clocks, and thawing starts them again', async () => {
  const { turn, cwd, pane } = beginScript(`${SCATTER}; read line; echo $line >"$ENBANC_RESULT_FILE"`);
  const sleepers = await scattered(cwd);
  turn.freeze();
  const frozen = turn.heartbeat();
  await expect.poll(() => sleepers.filter(isStopped)).toHaveLength(3);
  expect(turn.heartbeat()).toEqual(frozen);

  turn.thaw();
  await expect.poll(() => sleepers.filter(isStopped)).toEqual([]);
  pane.type('awake\r');
  expect((await turn.outcome).result).toBe('awake\n');
});

test('a frozen turn can be interrupted, and its agent gets to tidy up', async () => {
  const { turn, cwd } = beginScript('trap "echo >tidied; exit" TERM; echo $$ >agent.pid; read line');
  const agent = await announced(cwd, 'agent');
  turn.freeze();
  await expect.poll(() => isStopped(agent)).toBe(true);
  turn.interrupt();

  expect((await turn.outcome).failure?.kind).toBe('interrupted');
  expect(existsSync(join(cwd, 'tidied'))).toBe(true);
});

test.each(['running', 'frozen'])('what a killed host left %s is reaped', async (state) => {
  const cwd = scratchFolder();
  const folder = join(cwd, 'turn');
  const host = await startHost(cwd, folder, `${SCATTER}; sleep 600`);
  const sleepers = await scattered(cwd);
  if (state === 'frozen') {
    host.kill('SIGUSR2');
    await once(host.stdout, 'data');
  }
  host.kill('SIGKILL');
  await once(host, 'exit');
  expect(sleepers.filter(isAlive)).toHaveLength(3);

  await reapLeftovers(folder);
  expect(sleepers.filter(isAlive)).toEqual([]);
  expect(existsSync(join(folder, 'processes.json'))).toBe(false);
});

test('a recorded pid that now belongs to another process is not signalled', async () => {
  const folder = scratchFolder();
  const stranger = spawn('sleep', ['600'], { detached: true });
  onTestFinished(() => void stranger.kill());
  const root = { pid: stranger.pid, started: 'long ago', birthOrder: 0 };
  writeFileSync(
    join(folder, 'processes.json'),
    JSON.stringify({ marker: `ENBANC_FAMILY_${'0'.repeat(24)}`, root }),
  );
  await reapLeftovers(folder);

  expect(existsSync(join(folder, 'processes.json'))).toBe(false);
  expect(identify(stranger.pid as number)).not.toBeNull();
});

test('reaping a folder with no record, or a damaged one, does nothing', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'processes.json'), '{"marker":');

  await expect(reapLeftovers(folder)).resolves.toBeUndefined();
  await expect(reapLeftovers(join(folder, 'missing'))).resolves.toBeUndefined();
});

async function startHost(cwd: string, folder: string, script: string) {
  const outfile = join(cwd, 'host.mjs');
  symlinkSync(resolve(import.meta.dirname, '../../node_modules'), join(cwd, 'node_modules'));
  const bundling = { bundle: true, platform: 'node', format: 'esm', packages: 'external' } as const;
  await build({ entryPoints: [fixture('host.ts')], outfile, loader: { '.md': 'text' }, ...bundling });
  const request = {
    agent: { name: 'fake', command: ['sh', '-c', script] },
    cwd,
    folder,
    env: { PATH: process.env.PATH },
    brief: '',
    schema: null,
    conversation: { id: 'c', handle: null },
    limits: NO_LIMITS,
  };
  const host = spawn(process.execPath, [outfile, JSON.stringify(request)]);
  onTestFinished(async () => {
    host.kill('SIGKILL');
    await reapLeftovers(folder);
  });
  return host;
}
