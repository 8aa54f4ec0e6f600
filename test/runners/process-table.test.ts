import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { identify, isAlive } from '../../runners/processes/identity.ts';
import { procTable } from '../../runners/processes/proc-table.ts';
import { psTable } from '../../runners/processes/ps-table.ts';

function start(script: string, env = {}) {
  const child = spawn('/bin/sh', ['-c', script], { detached: true, env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('an identity is alive for as long as its own process is', async () => {
  const child = start('exec sleep 600');
  const identity = identify(child.pid);
  expect(isAlive(identity)).toBe(true);
  expect(isAlive({ ...identity, started: 'another time' })).toBe(false);

  child.kill();
  await once(child, 'exit');
  expect(isAlive(identity)).toBe(false);
});

const tables = existsSync('/proc/self/stat') ? { '/proc': procTable, ps: psTable } : { ps: psTable };

describe.each(Object.entries(tables))('the table read from %s', (_, table) => {
  test('knows the parent, leader and environment of a process', async () => {
    const child = start('echo; read line', { TABLE_TEST_MARKER: '1' });
    await once(child.stdout, 'data');
    const entry = table.readProcess(child.pid);

    expect(entry).toMatchObject({ pid: child.pid, parent: process.pid, leader: child.pid });
    expect(entry?.birthOrder).toBeGreaterThanOrEqual(table.readProcess(process.pid).birthOrder);
    expect(table.withVariable('TABLE_TEST_MARKER', table.listProcesses())).toEqual([entry]);
    expect(table.withVariable('TEST_MARKER', [entry])).toEqual([]);
  });

  test('takes a zombie for dead', async () => {
    // `sleep` never collects the child that it inherits.
    const parent = start('sleep 600 & echo $!; exec sleep 600');
    const pid = Number(String(await once(parent.stdout, 'data')));
    const ps = (column, of) => execFileSync('ps', ['-o', column, '-p', String(of)], { encoding: 'utf8' });
    await expect.poll(() => ps('comm=', parent.pid)).toContain('sleep');
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => ps('stat=', pid)).toContain('Z');

    expect(table.readProcess(pid)).toBeNull();
  });
});
