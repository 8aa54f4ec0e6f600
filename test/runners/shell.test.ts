import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../runners/processes/identity.ts';
import { runShell } from '../../runners/shell.ts';
import { announced, SCATTER, scattered, scratchFolder } from './rig.ts';

function run(command: string, overrides = {}) {
  const cwd = scratchFolder();
  const folder = join(scratchFolder(), 'check');
  const env = { PATH: process.env.PATH };
  return { cwd, folder, result: runShell({ command, cwd, folder, env, timeoutMs: 600_000, ...overrides }) };
}

test('a line passes on exit 0, with both outputs in order and without control codes', async () => {
  const { result, folder } = run(
    String.raw`echo 1; echo 2 >&2; echo 3 >/dev/stderr; printf '\033[32m4\033[0m'`,
  );
  const log = join(folder, 'output.log');

  expect(await result).toMatchObject({ passed: true, ending: 'exit 0', output: '1\n2\n3\n4', log });
  expect(readFileSync(log, 'utf8')).toBe('1\n2\n3\n\x1b[32m4\x1b[0m');
});

test('a line gets no stdin, CI=true, and no variable that it was not given', async () => {
  expect((await run('cat; echo "$CI/$VITEST"').result).output).toBe('true/');
});

test.each([
  ['exit 7', {}, /^exit 7$/],
  ['no-such-program', {}, /^exit 127$/],
  ['kill -9 $$', {}, /^killed by SIGKILL$/],
  ['trap "exit 0" TERM; sleep 600', { timeoutMs: 300 }, /^timed out after 300ms$/],
  ['true', { cwd: '/no/such/folder' }, /^could not start: .*\/no\/such\/folder/],
])('`%s` with %j fails and says how', async (command, overrides, ending) => {
  expect(await run(command, overrides).result).toMatchObject({
    passed: false,
    ending: expect.stringMatching(ending),
  });
});

test.each([
  ['(echo FAIL; exit 3) 2>&1 | tail -20', 'exit 3'],
  ['false | tee log | sed s/a/b/', 'exit 1'],
  ['false |& cat', 'exit 1'],
  ['(seq 200000 && exit 2) | head -1', 'exit 2'],
  ['(echo noise; echo FAIL; exit 2) | grep -v noise', 'exit 2'],
  ['(set -e; false; true) | cat', 'exit 1'],
  ['true && false | cat && true', 'exit 1'],
  ['for i in 1 2; do (exit $i) | cat; done', 'exit 2'],
  ['cat <<END | (exit 4) | cat\ntext\nEND', 'exit 4'],
  ['echo warning | cat; ! seq 200000 | grep -q 1', 'exit 1'],
  ['echo a | grep b', 'exit 1'],
  ['yes | head -1', 'exit 0'],
  ['seq 200000 | head -1 | cat', 'exit 0'],
  ['seq 200000 | grep -q 1', 'exit 0'],
  ['! echo fine | grep -q warning', 'exit 0'],
  ['(echo usage; exit 2) | grep -q usage', 'exit 0'],
  ['echo noise | grep -v noise | tail', 'exit 0'],
  ['false | cat || echo "a | b"', 'exit 0'],
  ['test "$(false | wc -l)" = 0', 'exit 0'],
  ['source /dev/null && [[ a == a ]]', 'exit 0'],
])('`%s` ends with %s', async (command, ending) => {
  expect((await run(command).result).ending).toBe(ending);
});

test('a pipeline prints what it would in a plain shell', async () => {
  expect((await run('seq 5 | head -3 | tail -2 # a comment').result).output).toBe('2\n3');
});

test('a flood keeps its start and its end, in the log and in the excerpt', async () => {
  const { output, log } = await run('seq 2000000').result;

  expect(output).toMatch(/^1\n2\n[\d\n]+\[… middle left out …\]\n[\d\n]+\n2000000$/);
  expect(Buffer.byteLength(output)).toBeLessThan(6000);
  expect(statSync(log).size).toBeLessThanOrEqual(4 * 1024 * 1024);
});

test('background children neither hold the line up nor outlive it', async () => {
  const { result, cwd } = run(`sleep 600 & ${SCATTER}; until [ -f go ]; do sleep 0.05; done; echo over`);
  const sleepers = await scattered(cwd);
  writeFileSync(join(cwd, 'go'), '');

  expect(await result).toMatchObject({ passed: true, output: 'over' });
  expect(sleepers.filter(isAlive)).toEqual([]);
});

test('an abort ends the line and rejects with its reason', async () => {
  const controller = new AbortController();
  const { result, cwd, folder } = run('echo $$ >check.pid; sleep 600', { signal: controller.signal });
  const check = await announced(cwd, 'check');
  expect(existsSync(join(folder, 'processes.json'))).toBe(true);
  controller.abort('stop');

  await expect(result).rejects.toBe('stop');
  expect(isAlive(check)).toBe(false);
});

test('a line that was aborted beforehand is not run', async () => {
  const { result, folder } = run('true', { signal: AbortSignal.abort('stop') });

  await expect(result).rejects.toBe('stop');
  expect(existsSync(folder)).toBe(false);
});
