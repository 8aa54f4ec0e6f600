import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const THREE_JUDGES = { tribunal: { judge_types: ['standard', 'adversarial', 'security'] } };

/** High scores, and one blocker that it raises whatever it is told. */
const stubborn = (turn) =>
  turn.verdict(0.85, {
    passed: false,
    findings: [
      { id: 'naming', text: `The name is poor${'!'.repeat(turn.call)}`, blocking: true, file: 'work.txt' },
    ],
  });

test('findings keep their ids across iterations, and are new, repeated or fixed', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) => {
        const texts = [
          ['Crashes on empty input', 'Leaks the file handle'],
          ['It still crashes on empty input', 'Ignores the timeout'],
        ][turn.iteration - 1];
        return turn.verdict(0.4, {
          findings: texts.map((text) => ({ text, blocking: true, file: 'work.txt', line: 1 })),
        });
      },
    },
  });
  await project.run('--max-iterations', '1');
  const [crash] = (await project.status()).findings;
  await project.enbanc('resume', '--max-iterations', '2');

  expect((await project.status()).findings).toMatchObject([
    { id: crash.id, status: 'repeated' },
    { text: 'Ignores the timeout', status: 'new' },
    { text: 'Leaks the file handle', status: 'fixed' },
  ]);
});

test('new findings in every round end at the cap, with their trend', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) =>
        turn.verdict(0.4, {
          findings: ['a', 'b'].map((name) => ({
            text: `Case ${name}${turn.iteration} is wrong`,
            blocking: true,
          })),
        }),
    },
  });
  const { exitCode, stdout } = await project.run();

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/open findings: 2 \(by iteration: 2, 2, 2\)\n +new: .*\n +new: /);
});

test('a run that converges is not cut short', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) => {
        const length = [7, 3, 1, 0][turn.iteration - 1];
        return turn.verdict(length ? 0.4 : 0.9, {
          findings: Array.from({ length }, (_, index) => ({ text: `Fault ${index}`, blocking: true })),
        });
      },
    },
  });

  expect((await project.run('--max-iterations', '4')).exitCode).toBe(0);
  expect((await project.status()).findings_trend).toEqual([7, 3, 1, 0]);
});

test('a citation that is not in the candidate is marked, also in the next brief', async () => {
  const project = makeProject({
    cast: {
      adversarial: (turn) =>
        turn.verdict(0.4, {
          findings: [
            { text: 'real', blocking: true, file: `${process.cwd()}/work.txt`, line: 1 },
            { text: 'past the end', blocking: true, file: './work.txt', line: 99 },
            { text: 'imagined', blocking: true, file: 'src/ghost.js', line: 3 },
          ],
        }),
    },
  });
  const { stdout } = await project.run('--max-iterations', '2');

  expect(stdout).toContain('src/ghost.js:3 imagined (unverified: no such file)');
  expect((await project.status()).findings).toMatchObject([
    { file: 'work.txt', verified: true },
    { file: 'work.txt', verified: false },
    { verified: false },
  ]);
  const [unverified] = /## Unverified citations[^#]*/.exec(project.calls('actor')[1].brief);
  expect(unverified).toMatch(/work\.txt:99 past the end \(unverified: the file has 1 line\)[\s\S]*ghost\.js/);
  expect(unverified).not.toContain(' real');
});

test('a waiver survives a restart, reaches the judges, and holds when the finding is raised again', async () => {
  const project = makeProject({ cast: { adversarial: stubborn } });
  await project.run('--pause-on', 'dissent');
  await project.enbanc('waive', 'naming', '--reason', 'The name is public API');
  await project.enbanc('break', 'never');

  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(
    project
      .calls()
      .map(({ role }) => role)
      .sort(),
  ).toEqual(['actor', 'adversarial', 'adversarial', 'meta', 'meta', 'standard']);
  expect(project.calls('adversarial')[1].brief).toMatch(
    /Waived findings[\s\S]*\[naming\].*The name is public API/,
  );
  expect(await project.status()).toMatchObject({
    outcome: 'accepted',
    findings: [{ id: 'naming', status: 'waived' }],
  });
  expect((await project.enbanc('report')).stdout).toContain('| naming | waived: The name is public API |');
});

test('a waiver edits no score, and excuses no other finding', async () => {
  const project = makeProject({
    cast: {
      standard: (turn) =>
        turn.verdict(0.4, { findings: [{ id: 'naming', text: 'The name is poor', blocking: true }] }),
      adversarial: (turn) =>
        turn.verdict(0.85, {
          passed: false,
          findings: ['The name is poor', 'It loses data'].map((text) => ({ text, blocking: true })),
        }),
    },
  });
  await project.run('--pause-on', 'gate');
  const { id } = (await project.status()).findings.find(({ text }) => text === 'The name is poor');
  await project.enbanc('waive', id, '--reason', 'taste');
  await project.enbanc('resume');

  expect((await project.status()).waiting_gate).toMatchObject({ passed: false });
  const reviews = project
    .events('turn.finished')
    .filter(({ review }) => review?.vote)
    .slice(-2);
  expect(
    Object.fromEntries(reviews.map(({ role, review }) => [role, [review.score, review.excused]])),
  ).toEqual({
    standard: [0.4, true],
    adversarial: [0.85, false],
  });
});

test('a finding waived before the gate is reached has its judge review again', async () => {
  const project = makeProject({ cast: { adversarial: stubborn, meta: (turn) => turn.cue('meta') } });
  const host = project.run('--max-iterations', '1');
  await project.untilCalls('meta', 1);
  await project.enbanc('waive', 'naming', '--reason', 'taste');
  project.cue('meta');

  expect((await host).exitCode).toBe(0);
  expect(project.calls('adversarial')).toHaveLength(2);
});

test('a blocking finding that was outvoted holds the gate until a person has seen it', async () => {
  const project = makeProject({ config: THREE_JUDGES, cast: { security: stubborn } });
  expect((await project.run()).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([
    { kind: 'outvoted', detail: expect.stringContaining('The name is poor') },
  ]);

  await project.enbanc('answer', 'send-back');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  await project.enbanc('answer', 'allow');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect((await project.status()).gates).toMatchObject([{ reason: 'outvoted_finding' }, { passed: true }]);
});

test('warnings about kinship, inflation, regression and contradiction reach the status and the receipt', async () => {
  const project = makeProject({
    cast: {
      actor: (turn) => {
        turn.write('work.txt', turn.iteration < 3 ? 'the same' : 'another');
        return 'Done.';
      },
      judge: (turn) =>
        turn.verdict([0.4, 0.6, 0.3][turn.iteration - 1], {
          passed: turn.role === 'standard' && turn.iteration === 3,
        }),
    },
  });
  await project.run('--agent', 'actor=cast:claude-sonnet-5', '--agent', 'standard=cast:claude-opus-5');

  const { stdout } = await project.enbanc('report');
  expect(stdout).toContain('one model family (Claude)');
  expect(stdout).toContain(
    'Iteration 2: The score rose from 0.40 to 0.60 on the unchanged files of iteration 1',
  );
  expect(stdout).toContain('Iteration 3: This is worse than iteration 2, the best so far: 0.30 against 0.60');
  expect(stdout).toMatch(/Iteration 3: standard .*(votes|voted|approves)/);
  expect((await project.status()).warnings.join('\n')).toMatch(
    /worse than iteration 2[\s\S]*one model family/,
  );
});
