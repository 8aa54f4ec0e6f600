import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';

test('a file that breaks while the checks run is checked again, not accepted as green', async () => {
  const project = makeProject({ files: { 'a.txt': 'ok\n' } });
  const check = 'grep -q ok a.txt && { test ! -f work.txt || echo bad > a.txt; }';

  expect((await project.run('--check', check, '--max-iterations', '1')).exitCode).toBe(1);
  expect((await project.status()).gates).toMatchObject([{ reason: 'checks_failed' }]);
});

test('a formatter among the checks settles, and a file that never does stops the run', async () => {
  const formatted = makeProject();
  expect((await formatted.run('--check', 'test ! -f work.txt || echo tidy > work.txt')).exitCode).toBe(0);

  const restless = makeProject();
  const { exitCode, stdout } = await restless.run('--check', 'test ! -f work.txt || echo more >> work.txt');
  expect(exitCode).toBe(4);
  expect(stdout).toContain('Files keep changing while the checks run: work.txt');
});

test('work that was reverted is empty, whatever the checks have left behind', async () => {
  const project = makeProject({
    cast: {
      actor: (turn) => (turn.iteration === 1 ? undefined : String(turn.sh('rm work.txt'))),
      judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.4 : 0.9),
    },
  });

  expect((await project.run('--check', 'echo done > report.out')).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([{ kind: 'empty-change' }]);
});

test('asking a judge again until it approves leaves its refusal on the receipt', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) =>
        turn.call > 1
          ? undefined
          : turn.verdict(0.3, { findings: [{ text: 'SQL injection', blocking: true }] }),
    },
  });
  await project.run('--pause-on', 'dissent');
  await project.enbanc('retry', 'adversarial');
  await project.enbanc('resume');

  const { stdout } = await project.enbanc('report');
  expect(stdout).toMatch(/Reviews that were given again[\s\S]*adversarial \| fail 0\.30 \|.*SQL injection/);
  expect(stdout).toContain('adversarial went from fail 0.30 to pass 0.90 on unchanged files');
});

test('a gate that the operator asked to decide passes neither by continue nor by a waiver', async () => {
  const project = makeProject({
    cast: {
      standard: (turn) =>
        turn.verdict(0.9, { findings: [{ id: 'style', text: 'Odd style', blocking: false }] }),
    },
  });
  await project.run('--pause-on', 'gate');
  await project.enbanc('break', 'never');
  await project.enbanc('escalate', 'decide');

  expect((await project.enbanc('continue')).exitCode).toBe(2);
  await project.enbanc('waive', 'style', '--reason', 'taste');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([{ kind: 'escalation' }]);
});

test('an override can be corrected until it takes effect, and lapses when the files change afterwards', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(0.5) } });
  await project.run('--pause-on', 'gate');
  await project.enbanc('break', 'never');
  await project.enbanc('override', 'fail', '--reason', 'a slip');
  await project.enbanc('override', 'pass', '--reason', 'good enough');
  expect((await project.enbanc('status')).stdout).toContain('Your override to pass has not taken effect yet');
  await project.enbanc('resume');
  expect(await project.status()).toMatchObject({ outcome: 'overridden', stale: false });

  project.write({ 'work.txt': 'a typo mended' });
  expect((await project.status()).stale).toBe(true);
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(project.calls('actor')).toHaveLength(1);
});

test('uncommitted work that an author destroys is reported, with a command that gets it back', async () => {
  const project = makeProject({
    cast: {
      actor: (turn) => void turn.sh('git checkout -q -- . && git clean -fdq && git checkout -qb mine'),
    },
  });
  project.write({ 'README.md': 'my edit', 'notes.txt': 'my notes' });

  const { stdout } = await project.run();
  expect(stdout).toContain('the branch is now mine, not main');
  const [, command] = /is gone from README\.md, notes\.txt\. Get it back with: enbanc (restore .*)/.exec(
    stdout,
  );
  await project.enbanc(...command.split(' '));
  expect(['README.md', 'notes.txt'].map(project.read)).toEqual(['my edit', 'my notes']);
});

test('a rewind onto newer commits needs --force', async () => {
  const project = makeProject();
  await project.run();
  project.write({ 'newer.txt': 'newer' });
  project.commit('Move on');

  expect(await project.enbanc('rewind', '1')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--force'),
  });
  const { stdout } = await project.enbanc('rewind', '1', '--force');
  expect(existsSync(join(project.dir, 'newer.txt'))).toBe(false);
  await project.enbanc('restore', /enbanc restore (\w+)/.exec(stdout)[1], 'newer.txt');
  expect(project.read('newer.txt')).toBe('newer');
});

test('a new run ends what a killed host left in its checkout, and warns of that run', async () => {
  const project = makeProject({
    cast: {
      actor: async (turn) => {
        if (turn.call > 1) return;
        process.on('SIGHUP', () => {});
        turn.write(`${turn.stage}/orphan`, String(process.pid));
        await turn.cue('never');
      },
    },
  });
  const host = project.run();
  await expect.poll(() => existsSync(join(project.stage, 'orphan'))).toBe(true);
  host.kill('SIGKILL');
  await host;
  const orphan = Number(readFileSync(join(project.stage, 'orphan'), 'utf8'));
  expect(isRunning(orphan)).toBe(true);

  expect((await project.run()).stdout).toContain('is unfinished in this folder');
  expect(isRunning(orphan)).toBe(false);
});

test('a result given out of turn, twice, or for the last round moves nothing, and the attempts are on record', async () => {
  const project = makeProject({
    cast: {
      judge: (turn) => {
        const old = `${turn.stage}/result-of-${turn.role}`;
        if (turn.iteration === 1) {
          turn.write(old, process.env.ENBANC_RESULT_FILE);
          return turn.verdict(0.3);
        }
        turn.write(turn.read(old), JSON.stringify(turn.verdict(1)));
        process.exit(0);
      },
    },
  });

  // The sandbox would refuse the write.
  expect((await project.run('--no-sandbox')).exitCode).toBe(4);
  expect(await project.status()).toMatchObject({ outcome: null, iteration: 2, gates: [{ passed: false }] });
  expect(new Set(project.events('turn.failed').map(({ failure }) => failure.kind))).toEqual(
    new Set(['no-result']),
  );
  expect((await project.enbanc('report')).stdout).not.toContain('pass 1.00');
});
