import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';
import { makeFolder } from '../support/repository.ts';

const RUN = ['run', 'Write the work down', '--yes'];
const waitingJudge = { standard: (turn) => turn.cue('go') };

function mount(folder, ...args) {
  if (!process.env.ENBANC_OWN_MOUNTS)
    throw new Error('These tests mount disks: use `npm run test:endurance`.');
  execFileSync('mount', [...args, folder]);
}

/** A project whose records are on a small disk of their own. */
function withOwnDisk(cast) {
  const disk = makeFolder();
  mount(disk, '-t', 'tmpfs', '-o', 'size=8m', 'records');
  onTestFinished(() => void execFileSync('umount', ['--recursive', '--lazy', disk]));
  return { disk, project: makeProject({ cast, env: { ENBANC_HOME: join(disk, 'records') } }) };
}

async function expectNothingLost(project) {
  expect(project.calls().filter(({ pid }) => isRunning(pid))).toEqual([]);
  expect((await project.enbanc('resume', '--headless')).exitCode).toBe(0);
  expect(project.calls('actor')).toHaveLength(1);
  expect(project.read('work.txt')).toBe('iteration 1\n');
}

test('a full disk stops the run, says so, and loses nothing', async () => {
  const { disk, project } = withOwnDisk(waitingJudge);
  const fill = () => expect(() => appendFileSync(join(disk, 'ballast'), Buffer.alloc(9e6))).toThrow('ENOSPC');
  const running = project.enbancWith({ all: true }, ...RUN);
  await project.untilStatus({ roles: [{}, { state: 'working' }, { state: 'done' }, {}] });
  fill();
  project.cue('go');

  expect(await running).toMatchObject({
    exitCode: 4,
    all: expect.stringMatching(/disk is full|no space left/i),
  });
  fill();
  const refused = await project.enbanc('resume', '--headless');
  expect(refused).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/disk is full.*enbanc resume/s),
  });

  rmSync(join(disk, 'ballast'));
  await expectNothingLost(project);
});

test('a journal that can take no more ends the host, which says why in the terminal', async () => {
  const project = makeProject({ cast: waitingJudge });
  const terminal = project.open(RUN, { cols: 200, rows: 40 });
  await terminal.sees('jury ●✓');
  const { pid, records } = await project.status();
  // The kernel sends this with every refused write. Sent first, it cannot lose the race against the message.
  process.kill(pid, 'SIGXFSZ');
  await project.untilStatus({ pid });
  execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${statSync(join(records, 'journal.jsonl')).size + 20}`]);
  project.cue('go');

  expect((await terminal.exited).code).toBe(4);
  expect(terminal.text()).toContain('journal.jsonl cannot be used');
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expectNothingLost(project);
});

test('a records folder that turns read-only stops the run, says so, and loses nothing', async () => {
  const { disk, project } = withOwnDisk(waitingJudge);
  const running = project.run();
  await project.untilCalls('standard', 1);
  mount(disk, '--bind', '-o', 'ro', disk);
  project.cue('go');

  expect(await running).toMatchObject({ exitCode: 4, stdout: expect.stringContaining('read-only') });
  expect((await project.enbanc('status')).exitCode).toBe(0);
  const refused = await project.enbanc('resume', '--headless');
  expect(refused).toMatchObject({ exitCode: 4, stderr: expect.stringMatching(/read-only.*enbanc resume/s) });

  execFileSync('umount', [disk]);
  await expectNothingLost(project);
});

test('a checkout that disappears stops the run, says so, and loses nothing', async () => {
  const project = makeProject({ cast: waitingJudge });
  const running = project.run();
  await project.untilStatus({ roles: [{}, { state: 'working' }, { state: 'done' }, {}] });
  const away = join(makeFolder(), 'away');
  renameSync(project.dir, away);
  project.cue('go');

  expect(await running).toMatchObject({
    exitCode: 4,
    stdout: expect.stringContaining(`${project.dir} does not exist`),
  });
  renameSync(away, project.dir);
  await expectNothingLost(project);
});

test.each([
  [
    'the cockpit',
    [],
    (terminal) => process.kill(terminal.pid, 'SIGSTOP'),
    (terminal) => process.kill(terminal.pid, 'SIGCONT'),
  ],
  [
    'a headless run',
    ['--headless'],
    (terminal) => terminal.press('\x13'),
    (terminal) => terminal.press('\x11'),
  ],
])('a terminal that stops reading does not hold up %s', async (_, flags, stopReading, readOn) => {
  const project = makeProject({
    cast: {
      async actor(turn) {
        await turn.cue('go');
        turn.sh('seq 2000000');
      },
    },
  });
  const terminal = project.open([...RUN, ...flags]);
  await terminal.sees(/actor (begins|started)/);
  stopReading(terminal);
  onTestFinished(() => void (isRunning(terminal.pid) && readOn(terminal)));
  project.cue('go');

  await project.untilStatus({ outcome: 'accepted' });
  expect(terminal.text()).not.toContain('accepted');
  readOn(terminal);
  await terminal.sees('accepted');
});

test('a sleep that outlasts every limit times out no turn and no check, and uses none of the run’s time', async () => {
  const limit = 25;
  const project = makeProject({
    cast: { actor: (turn) => turn.cue('go') },
    config: { limits: { turn: `${limit}s`, total: `${limit}s` } },
  });
  const check = `until [ -e ${project.stage}/cue-checked ]; do sleep 0.1; done`;
  const other = makeProject({ config: { limits: { check: `${limit}s` } } });
  const runs = [project.run(), other.run('--check', check)];
  await project.untilCalls('actor', 1);
  await other.untilStatus({ state: 'running' });
  await expect.poll(() => other.events('checks.started').length).toBe(1);

  // To a process, a machine that sleeps is the same as being stopped.
  for (const { pid } of runs) process.kill(pid, 'SIGSTOP');
  await sleep((limit + 1) * 1000);
  for (const { pid } of runs) process.kill(pid, 'SIGCONT');
  await expect.poll(() => project.events('host.woke').length).toBe(1);
  project.cue('go');
  project.cue('checked');

  expect((await Promise.all(runs)).map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(project.events('turn.failed')).toEqual([]);
  expect(other.events('baseline.checked')).toMatchObject([{ checks: [{ passed: true }] }]);
});
