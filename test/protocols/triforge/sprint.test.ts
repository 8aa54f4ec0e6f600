import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { makeSprint, task } from './project.ts';

test('six tasks in two waves have three builders at work at once, and land as one reviewed commit each', async () => {
  const tasks = [1, 2, 3, 4, 5, 6].map((n) => task(`T${n}`, { depends: n > 4 ? ['T1'] : [] }));
  const project = makeSprint(
    tasks,
    {
      build: async ({ cue, task, read }) => {
        await cue('go');
        if (process.env.SECRET || !process.env.SHARED) process.exit(9);
        if (task === 'T5') read('T1.txt');
      },
      test: ({ write }) => write('all.test.txt', 'by the tester\n'),
      wrap: () => ({ lessons: ['Write the work down early'], gotchas: ['Ids are upper case'] }),
    },
    {
      config: {
        checks: ['date > check.log'],
        roles: { builder: { agent: ['cast:a', 'understudy:b'] }, reviewer: { agent: ['cast:a', 'cast:c'] } },
      },
      triforge: { builder_env: ['SHARED'] },
      env: { SECRET: 'x', SHARED: 'y' },
    },
  );
  const running = project.run();
  await project.untilCalls('builder', 3);

  const { roles } = await project.status();
  expect(roles.filter(({ pid }) => pid).map(({ role }) => role)).toEqual([
    'builder-T1',
    'builder-T2',
    'builder-T3',
  ]);
  expect(project.read('ops/TASKS.md')).toMatch(/## Active\n\n- \[ \] T4.*## In Progress\n\n- \[-\] T1/s);
  expect(project.git('rev-parse', 'main')).toBe(project.start);
  project.cue('go');

  expect((await running).exitCode).toBe(0);
  const pairs = ['cast:a, reviewed by cast:c', 'understudy:b, reviewed by cast:a'];
  expect(project.gained()).toEqual([
    ...tasks.map(({ id }, place) => `lease(${id}): merged from ${pairs[place % 2]}`),
    'review(1): tests and fixes on the merged tasks',
  ]);
  expect(project.jobs('lane')[0].brief).toContain('by the tester');
  expect(project.jobs('review').filter(({ brief }) => brief.includes('CLAIM'))).toEqual([]);
  expect(project.git('status', '--short', '--branch')).toBe('## main\n?? check.log\n?? ops/');
  expect(project.git('branch')).toBe('* main');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);

  expect(project.read('ops/.sprint-complete')).toBe('');
  expect(parse(project.read('ops/leases.toml')).lease.T2).toMatchObject({
    state: 'merged',
    builder_cli: 'understudy',
    pinned_reviewer: 'cast:a',
    merge_commit: project.git('rev-parse', 'main~5'),
  });
  expect(project.read('ops/CHANGELOG.md')).toContain(
    'T6: Write T6 (built by understudy:b, reviewed by cast:a',
  );
  expect(project.read('ops/MEMORY.md')).toContain('## Gotchas\n- Ids are upper case');
  expect(project.has('ops/REVIEW_LOGIC.md')).toBe(false);
  expect(readdirSync(join(project.dir, 'ops/archive'), { recursive: true }).join()).toContain('REVIEW_LOGIC');
  expect(project.events('board.shown').at(-1).board.tables[0].rows[4]).toEqual({
    mark: 'good',
    cells: ['T5', '2', 'a', 'c', '1', '0'],
  });
});

test('a plan goes back with its cause, an assumption waits for the operator, and the third refusal asks', async () => {
  const project = makeSprint([task('T1'), task('T2')], {
    plan: ({ call, tasks: [first, second] }) =>
      [
        {
          tasks: [
            { ...first, depends: ['T2'] },
            { ...second, depends: ['T1'] },
          ],
        },
        { tasks: [first, { ...second, files: ['T1.txt'] }] },
        { assumptions: ['Text means ASCII'] },
      ][call - 1],
    'check-plan': () => ({ verdict: 'NEEDS_REVISION', problems: ['T2 is vague'] }),
  });

  expect((await project.run()).exitCode).toBe(3);
  const [, second, third] = project.jobs('plan');
  expect(second.brief).toContain('The dependencies form a cycle: T1 → T2 → T1.');
  expect(third.brief).toContain('T1 and T2 share T1.txt in wave 1.');
  expect(project.question()).toMatchObject({ kind: 'assumptions', detail: '- Text means ASCII' });

  expect((await project.answer('confirm')).exitCode).toBe(3);
  expect(project.question()).toMatchObject({ kind: 'plan', detail: 'T2 is vague' });
  expect(project.calls('builder')).toEqual([]);
  expect((await project.answer('build')).exitCode).toBe(0);
});

test('a quick sprint has no analyst, tester or lane, and a second one builds on the first one’s files', async () => {
  const project = makeSprint([task('T1')], {
    build: ({ write, call }) => {
      write('T1.txt', `sprint ${call}\n`);
      return { instead: true, summary: 'Done.' };
    },
    wrap: ({ call }) => ({ summary: `Sprint ${call} is over.`, lessons: ['Write the work down early'] }),
  });
  expect((await project.run('--quick')).exitCode).toBe(0);
  expect(project.calls().map(({ job }) => job)).toEqual(['plan', 'build', 'review', 'wrap']);

  expect((await project.run('--quick')).exitCode).toBe(0);
  expect(project.jobs('plan')[1].brief).toContain('Write the work down early');
  expect(project.read('ops/CHANGELOG.md')).toMatch(/Sprint 2 is over.*Sprint 4 is over/s);
  expect(project.gained()).toHaveLength(2);
});

test('with one agent the operator is asked once whether it may review itself, and the receipt says so', async () => {
  const project = makeSprint([task('T1')], {}, { config: { roles: { reviewer: { agent: 'cast' } } } });

  expect((await project.run('--quick')).exitCode).toBe(3);
  expect(project.question().kind).toBe('self-review');
  expect(project.calls()).toEqual([]);
  expect((await project.answer('allow')).exitCode).toBe(0);
  expect((await project.enbanc('report')).stdout).toContain('reviewed by a fresh conversation of the same');
});

test('files of the user’s in ops/ are neither overwritten nor hidden from review', async () => {
  const files = { 'ops/TASKS.md': 'Mine.\n', 'ops/GOALS.md': 'Be brief.\n' };
  const project = makeSprint(
    [task('T1', { files: ['T1.txt', 'ops/TASKS.md'] })],
    { build: ({ write, read }) => write('ops/TASKS.md', `${read('ops/TASKS.md')}By the builder.\n`) },
    { files },
  );
  const { exitCode, stdout } = await project.run();

  expect(exitCode).toBe(0);
  expect(stdout).toContain('ops/TASKS.md is yours');
  expect(project.read('ops/TASKS.md')).toBe('Mine.\nBy the builder.\n');
  expect(project.jobs('lane')[0].brief).toContain('+By the builder.');
  expect(project.jobs('plan')[0].brief).toContain('`ops/GOALS.md`');
  expect(project.read('.triforge/TASKS.md')).toContain('- [x] T1');
});

test('the demo sends one review back, promotes, and leaves nothing that `clean` must keep', async () => {
  const project = makeSprint([]);
  expect((await project.enbanc('demo', 'triforge')).exitCode).toBe(0);

  expect(project.events('question.asked')).toEqual([]);
  const votes = project.events('turn.finished').filter(({ role }) => role === 'reviewer-T1');
  expect(votes.map(({ review }) => review.vote)).toEqual(['fail', 'pass']);
  const turns = project
    .events()
    .filter(({ type, role }) => /^turn\.(started|finished)/.test(type) && /^builder/.test(role));
  expect(turns.slice(0, 2).map(({ type }) => type)).toEqual(['turn.started', 'turn.started']);
  expect(project.events('report.given')[0].markdown).toContain('The work was promoted to');

  await project.enbanc('clean', '--all', '--yes');
  expect(await project.json('list', '--all')).toEqual([]);
});
