import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';

test('after kill -9 of the host, resume reaps what was left and repeats no finished turn', async () => {
  const project = makeProject({
    cast: {
      judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.3 : 0.9),
      adversarial: async (turn) => {
        if (turn.call !== 2) return turn.verdict(turn.iteration === 1 ? 0.3 : 0.9);
        const stray = turn.spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
        turn.write(`${turn.stage}/stray`, String(stray.pid));
        await turn.cue('never');
      },
    },
  });
  const host = project.run();
  await expect.poll(() => existsSync(join(project.stage, 'stray'))).toBe(true);
  await expect
    .poll(() => project.events('turn.finished').filter(({ role }) => role === 'standard'))
    .toHaveLength(2);
  host.kill('SIGKILL');
  await host;

  const stray = Number(readFileSync(join(project.stage, 'stray'), 'utf8'));
  const { state, pid, records } = await project.status();
  expect({ state, pid, strayLives: isRunning(stray) }).toEqual({
    state: 'interrupted',
    pid: null,
    strayLives: true,
  });
  appendFileSync(join(records, 'journal.jsonl'), '{"v":1,"seq":99,"at":"torn');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(isRunning(stray)).toBe(false);
  const turnsOf = (role) => project.calls(role).map(({ iteration }) => iteration);
  expect(['actor', 'standard', 'adversarial', 'meta'].map(turnsOf)).toEqual([
    [1, 2],
    [1, 2],
    [1, 2, 2],
    [1, 2],
  ]);
});

test('a run cut off after any event ends as an undisturbed one does, with no finished turn repeated', async () => {
  const project = makeProject();
  await project.run('--check', 'true');
  const journal = join((await project.status()).records, 'journal.jsonl');
  const lines = readFileSync(journal, 'utf8').split('\n').slice(0, -1);

  // From the first turn on: before it, the run's base would be the files that the first run left.
  for (let kept = lines.findIndex((line) => line.includes('turn.started')) + 1; kept < lines.length; kept++) {
    writeFileSync(journal, `${lines.slice(0, kept).join('\n')}\n`);
    const finished = project.events('turn.finished').length;
    const callsBefore = project.calls().length;

    expect((await project.enbanc('resume')).exitCode).toBe(0);
    expect(project.calls().length - callsBefore).toBe(4 - finished);
  }
});

test('a damaged journal is reported with its line, and left as it is', async () => {
  const project = makeProject();
  await project.run('--step');
  const journal = join((await project.status()).records, 'journal.jsonl');
  const damaged = readFileSync(journal, 'utf8').replace('"operator.paused"', '"operator.paused');
  writeFileSync(journal, damaged);

  const { exitCode, stderr } = await project.enbanc('resume');
  expect(exitCode).toBe(4);
  expect(stderr).toContain('journal.jsonl:2 is damaged');
  expect(readFileSync(journal, 'utf8')).toBe(damaged);
  expect((await project.enbanc('list')).stdout).toContain('damaged');
});

test('a live run refuses a second host, and a second run in its checkout', async () => {
  const project = makeProject({ cast: { actor: (turn) => turn.cue('never') } });
  await project.run('--detach');
  await project.untilCalls('actor', 1);

  expect(await project.enbanc('resume')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('already has a host'),
  });
  expect(await project.run()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is at work in'),
  });
  expect(await project.json('list')).toHaveLength(1);
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s stops a headless run and its agents, and resume takes it up',
  async (signal) => {
    const project = makeProject({
      cast: { actor: (turn) => (turn.call === 1 ? turn.cue('never') : undefined) },
    });
    const host = project.run();
    await project.untilCalls('actor', 1);

    host.kill(signal);
    expect((await host).exitCode).toBe(130);
    expect(isRunning(project.calls('actor')[0].pid)).toBe(false);
    expect((await project.enbanc('resume')).exitCode).toBe(0);
  },
);

test('a rejected run goes on with more iterations', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.3 : 0.9) } });

  expect((await project.run('--max-iterations', '1')).exitCode).toBe(1);
  expect((await project.enbanc('resume', '--max-iterations', '2')).exitCode).toBe(0);
  expect(project.calls('actor')).toHaveLength(2);
});

test('a time limit ends a headless run with exit 5, and a higher one lets it go on', async () => {
  const project = makeProject();

  expect((await project.run('--time-limit', '1ms')).exitCode).toBe(5);
  expect((await project.enbanc('resume')).exitCode).toBe(5);
  expect(project.calls()).toHaveLength(1);
  expect((await project.enbanc('resume', '--time-limit', '1h')).exitCode).toBe(0);
});

test('a run that has just been stopped can be resumed at once', async () => {
  const project = makeProject({
    cast: { actor: (turn) => (turn.call === 1 ? turn.cue('never') : undefined) },
  });
  await project.run('--detach');
  await project.untilCalls('actor', 1);
  await project.enbanc('stop');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
});
