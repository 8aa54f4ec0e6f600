import { expect, test } from 'vitest';
import { makeTrioProject, plan } from './project.ts';

async function openLoop(parts, ...slices) {
  const project = makeTrioProject(parts);
  await project.enbanc('trio', 'init', 'Write the work down', '--open-loop');
  project.write({ 'loop/PLAN.md': plan(...slices) });
  return project;
}

const fault = (id) =>
  `  - id: ${id}\n    slice: one\n    observed_at: abc1234\n    scope: one.txt\n    reason: ${id} is wrong\n    status: open\n`;

test('lead and evaluator work at once, a fault is fixed and graded again, and a kill -9 repeats nothing', async () => {
  const project = await openLoop(
    {
      'lead-pass': async ({ slice, cue }) => void (slice === 'two' && (await cue('go'))),
      'slice-eval': async ({ cue, slice, sha, read }) => {
        await cue('go');
        const isFixed = slice === 'two' || read('one.txt').includes('iteration 3');
        return isFixed ? undefined : `## slice one @${sha} — ITERATE\nreason: fails with: too short`;
      },
    },
    'one',
    'two',
  );
  const running = project.run();
  await project.untilStatus({
    roles: [
      { role: 'lead', state: 'working' },
      { role: 'evaluator', state: 'working' },
    ],
  });
  await project.untilCalls('lead', 2);
  await project.untilCalls('evaluator', 1);
  expect(JSON.parse(project.mail('.session.json'))).toMatchObject({
    open_loop: true,
    lead_alive: true,
    eval_alive: true,
  });
  expect(project.calls('evaluator')[0].cwd).not.toBe(project.dir);
  await project.kill(running);

  const resumed = project.enbanc('resume');
  await project.untilCalls('lead', 3);
  await project.untilCalls('evaluator', 2);
  project.cue('go');
  expect(await resumed).toMatchObject({ exitCode: 0 });
  expect(project.subjects()).toEqual([
    ...['one', 'two', 'one'].map((id) => `slice(${id}): write it`),
    'loop: iteration 3 — SHIP',
  ]);
  expect(
    project
      .mail('VERDICT.md')
      .match(/^VERDICT: \w+|(?<=^## slice )\w+|(?<= — )(SHIP|ITERATE)$/gm)
      ?.slice(0, 3),
  ).toEqual(['VERDICT: SHIP', 'one', 'ITERATE']);
  expect(await project.mailbox()).toMatchObject({
    status: 'shipped',
    slices: [{ state: 'shipped' }, { state: 'shipped' }],
    faults: [{ id: 'f1', slice: 'one', scope: ['one.txt'], reason: 'fails with: too short', status: 'done' }],
    problems: [],
  });
});

test('two live faults stop new slices, and three passes that change nothing end the run', async () => {
  const project = await openLoop(
    { 'lead-pass': ({ call, deliver }) => (call === 1 ? deliver('two') : undefined) ?? 'Did nothing.' },
    'one',
    'two',
  );
  project.write({
    'loop/QUEUE.md': project.mail('QUEUE.md').replace('faults:\n', `faults:\n${fault('f1')}${fault('f2')}`),
  });

  expect((await project.run()).exitCode).toBe(4);
  const [first, second] = project.calls('lead');
  expect(first.brief).toContain('no new slice may start');
  expect(first.brief).not.toContain('Build the slice');
  expect(second.brief).toContain('The slice two was started while the faults f1, f2 were live');

  await project.enbanc('stop');
  expect((await project.enbanc('run')).exitCode).toBe(1);
  expect(project.calls('lead')).toHaveLength(5);
  expect(project.mail('LOG.md')).toContain('3 lead passes in a row changed nothing');
  expect((await project.mailbox()).status).toBe('error');
});

test('a sandboxed lead’s commit is retired for it, and an ITERATE on the whole forces another pass', async () => {
  const project = await openLoop(
    {
      'lead-pass': ({ call, write }) =>
        call === 1 ? (write('one.txt', 'a\n') ?? 'COMMIT: slice(one): ask') : undefined,
      // It replaces the file, and so the first section has to be put back.
      'slice-eval': ({ put, slice, sha }) =>
        put('VERDICT.md', `## slice ${slice} @${sha.slice(0, 7)} — SHIP`) ?? 'Graded.',
      'integration-eval': ({ number, put }) =>
        put(
          'VERDICT.md',
          number === 1
            ? 'VERDICT: ITERATE\n## Blocking issues\n1. The parts do not fit\n'
            : 'VERDICT: SHIP\n- the parts fit: PASS — ran them together\n',
        ) ?? 'Judged.',
    },
    'one',
  );
  expect(await project.run()).toMatchObject({ exitCode: 0 });
  expect(project.jobs()).toBe('plan evaluate evaluate plan evaluate evaluate retire');
  expect(project.calls('lead')[1].brief).toMatch(/f1, in the slice one .*: The parts do not fit/);
  expect(project.mail('VERDICT.md').match(/^## slice/gm)).toHaveLength(2);
});

test('each run of --once counts its pass, and a SHIP cannot stand beside a fault of its own', async () => {
  const project = await openLoop(
    {
      'integration-eval': ({ get, put }) => {
        const entry =
          '  - id: f1\n    slice: one\n    observed_at: abc1234\n    scope: design\n    reason: no\n    status: open\n';
        put('QUEUE.md', get('QUEUE.md').replace(/faults:\n(?=`)/, `faults:\n${entry}`));
      },
    },
    'one',
    'two',
  );
  expect((await project.run('--once')).exitCode).toBe(1);
  expect((await project.run('--once')).exitCode).toBe(4);
  expect((await project.mailbox()).iteration).toBe(2);
  expect((await project.question()).text).toContain('beside the live fault f1');
});

test('an entry whose slice has no commit is not graded, and a grade that needs a person halts both loops', async () => {
  const project = await openLoop(
    {
      'lead-pass': ({ call, put, get, git, deliver }) => {
        const entry = `retired:\n  - slice: one\n    sha: ${git('rev-parse', 'HEAD')}\n    at: 2026-01-01T00:00:00Z\n`;
        if (call === 1) put('QUEUE.md', get('QUEUE.md').replace('retired:\n', entry));
        if (call === 2) deliver('one');
        return `Pass ${call}.`;
      },
      'slice-eval': ({ call }) =>
        call === 1 ? 'VERDICT: NEEDS_HUMAN\n## Human check\n1. Listen to it.' : undefined,
    },
    'one',
  );
  expect((await project.run()).exitCode).toBe(3);
  expect(project.jobs()).toBe('plan plan evaluate');
  expect(project.mail('LOG.md')).toContain('not graded: one is retired, but slice one has no commit');
  expect(await project.mailbox()).toMatchObject({ status: 'needs_human', human_check: '1. Listen to it.' });

  await project.enbanc('answer', 'answer', '--text', 'It sounds right');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  const told = project.calls('evaluator').map(({ brief }) => brief.includes('> It sounds right'));
  expect(told).toEqual([false, true, true, false]);
});
