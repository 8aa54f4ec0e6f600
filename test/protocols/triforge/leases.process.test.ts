import { once } from 'node:events';
import { expect, test } from 'vitest';
import { makeFolder } from '../../support/repository.ts';
import { finding, task } from './agents.ts';
import { QUICK, startSprint } from './kit.ts';

const STAND_INS = {
  builder: { agent: 'cast', fallback: ['understudy'] },
  reviewer: { agent: 'understudy', fallback: ['cast'] },
};

function reviewersOf(sprint, id) {
  return sprint.turns.filter(({ seat }) => seat === `reviewer-${id}`).map(({ agent }) => agent);
}

test('a builder is halted at risk 25 and not at 20, and its work is kept for the lead', async () => {
  const stage = makeFolder();
  const sprint = await startSprint(
    [task('T1', { files: ['stray-free'] }), task('T2', { files: ['T2.txt', 'new/a'] })],
    {
      plan: ({ iteration, tasks }) => (iteration === 2 ? { tasks: [tasks[1]] } : {}),
      async build({ task, iteration, sh, signal }) {
        if (task === 'T1' || iteration === 2) return;
        // Both files appear at once, so no look can come between them.
        sh(`mkdir ${stage}/new && echo lost | tee ${stage}/new/a > ${stage}/new/b && mv ${stage}/new new`);
        await once(signal, 'abort');
      },
    },
  );
  expect(await sprint.play()).toBe('accepted');

  expect(sprint.gates()).toEqual(['leases_open', null]);
  expect(sprint.read('ops/leases.toml')).toMatch(/task_id = "T1".*?risk = 20/s);
  expect(sprint.events('turn.failed')).toMatchObject([{ role: 'builder-T2', failure: { kind: 'halted' } }]);
  const ref = sprint.kept('T2')[0].slice(0, 12);
  expect(sprint.inSnapshot(ref, 'new/b')).toBe('lost');
  expect(sprint.jobs('plan')[1].brief).toContain(ref);
  expect(sprint.warnings()).toMatch(new RegExp(`halted: risk 25 > 20.*${ref}`));
  expect(sprint.gained()).toHaveLength(2);
  expect(sprint.has('new')).toBe(false);
});

test('a dead builder’s task goes once to another agent, and the second death asks the operator', async () => {
  const sprint = await startSprint(
    [task('T1')],
    {
      build({ call, write, fail }) {
        if (call > 2) return;
        write('T1.txt', `half ${call}\n`);
        fail('crash');
      },
    },
    { ...QUICK, roles: { builder: { agent: 'cast', model: 'first', fallback: ['understudy:second'] } } },
  );
  expect(await sprint.play()).toBe('failure');

  const [first, second] = sprint.jobs('build');
  expect([first.model, second.model]).toEqual(['first', 'second']);
  expect(second.cwd).not.toBe(first.cwd);
  expect(sprint.kept('T1').map((ref) => sprint.inSnapshot(ref, 'T1.txt'))).toEqual(['half 1', 'half 2']);
  expect(sprint.gained('HEAD')).toEqual([]);

  expect(await sprint.play()).toBe('accepted');
  expect(sprint.gates()).toEqual([null]);
  expect(sprint.gained()).toHaveLength(1);
});

test('a dead builder with nobody to take over gets one more try itself', async () => {
  const sprint = await startSprint(
    [task('T1')],
    { build: ({ call, fail }) => (call < 3 ? fail('crash') : undefined) },
    QUICK,
  );
  expect(await sprint.play()).toBe('failure');
  expect(sprint.jobs('build')).toHaveLength(2);
  expect(await sprint.play()).toBe('accepted');
});

test('a task goes back to its builder and its pinned reviewer twice, and then to the operator', async () => {
  const sprint = await startSprint(
    [task('T1')],
    {
      // An approval with a P2 in it is none.
      review: ({ call }) => ({ findings: [finding({ summary: `fault number ${call}` })] }),
    },
    QUICK,
  );
  expect(await sprint.play()).toBe('lease');

  const builds = sprint.jobs('build');
  expect(builds.map(({ cwd }) => cwd)).toEqual(Array(3).fill(builds[0].cwd));
  expect(builds[2].brief).toContain('[HIGH] [P2] [T1.txt:1] fault number 2');
  const reviews = sprint.events('turn.started').filter(({ job }) => job === 'review');
  expect(reviews.map(({ agent }) => agent)).toEqual(Array(3).fill('understudy'));
  expect(sprint.question()).toMatchObject({
    kind: 'lease',
    detail: expect.stringContaining('fault number 3'),
  });
  expect(sprint.gained('HEAD')).toEqual([]);

  expect(await sprint.answer('accept')).toBe('overridden');
  expect(new Set(sprint.status().findings.map(({ status }) => status))).not.toContain('new');
  expect(sprint.gained()).toHaveLength(1);
});

test('a merge conflict and an empty diff change nothing, and the lead may not drop their tasks', async () => {
  const tasks = [task('T1', { files: ['README.md'] }), task('T2'), task('T3')];
  const sprint = await startSprint(tasks, {
    plan: ({ call, tasks }) =>
      [{}, { tasks: [tasks[1]] }, { tasks: [tasks[1]], resolved: [{ id: 'T3', how: 'not needed' }] }][
        call - 1
      ],
    build({ task, iteration, write }) {
      if (iteration === 2) return;
      if (task !== 'T3') write('README.md', `by ${task}\n`);
      return { instead: true, summary: 'Done.' };
    },
  });
  expect(await sprint.play()).toBe('dropped-task');
  expect(sprint.question()).toMatchObject({
    kind: 'dropped-task',
    detail: expect.stringContaining('not needed'),
  });
  expect(sprint.gained()).toEqual([]);
  expect(await sprint.answer('drop')).toBe('accepted');

  const [, second, third] = sprint.jobs('plan');
  expect(second.brief).toMatch(/merge conflict in README.md.*its builder changed no file/s);
  expect(third.brief).toContain('T3 is not merged.');
  expect(sprint.warnings()).toContain('T3 was never merged. The lead says: not needed');
  expect(sprint.inSnapshot(sprint.kept('T2')[0], 'README.md')).toBe('by T2');
  expect(sprint.read('README.md')).toBe('by T1\n');
  expect(sprint.gained().map((subject) => subject.slice(0, 9))).toEqual(['lease(T1)', 'lease(T2)']);
});

test('a red integration check holds the next wave until it is mended, and the third failed repair asks', async () => {
  const sprint = await startSprint(
    [task('T1'), task('T2', { depends: ['T1'] })],
    {
      // The lead's first turn was the plan.
      fix: ({ call, write }) => (call === 5 ? write('mended.txt', 'yes\n') : undefined),
      build: ({ task, read }) => (task === 'T2' ? { summary: read('mended.txt') } : {}),
    },
    { checks: ['test ! -e T1.txt || test -e mended.txt'] },
  );
  expect(await sprint.play()).toBe('integration');
  await sprint.answer('retry');
  expect(sprint.question().text).toContain('The lead has tried 3 times');
  expect(sprint.jobs('build')).toHaveLength(1);
  expect(sprint.gained()).toEqual([]);

  expect(await sprint.answer('fix')).toBe('accepted');
  expect(sprint.gained().map((subject) => subject.split(':')[0])).toEqual([
    'lease(T1)',
    'wave(1)',
    'lease(T2)',
  ]);
  expect(sprint.jobs('lane')[0].brief).toContain('mended.txt');
});

test('a builder that hit a rate limit may review its fallback only if it had written nothing', async () => {
  const sprint = await startSprint(
    [task('T1'), task('T2')],
    {
      build({ task, call, write, fail }) {
        if (call % 2 === 0) return;
        if (task === 'T2') write('T2.txt', 'half\n');
        fail('rate-limit');
      },
    },
    { roles: STAND_INS, table: { parallel: 1 } },
  );
  expect(await sprint.play()).toBe('self-review');

  expect([reviewersOf(sprint, 'T1'), reviewersOf(sprint, 'T2')]).toEqual([['cast'], []]);
  expect(sprint.question().kind).toBe('self-review');
  expect(await sprint.answer('allow')).toBe('accepted');
  expect(sprint.warnings()).toMatch(/With the operator’s leave, T2 is reviewed by \w+, who wrote/);
});

test('a reassignment during a turn changes neither who wrote nor who reviewed, and the pin shows at once', async () => {
  const reassign = (role, agent) => sprint.command({ name: 'reassign', role, agent });
  const parts = {
    async build() {
      await reassign('builder-T1', 'understudy');
    },
    async review() {
      expect(reviewersOf(sprint, 'T1')).toEqual(['understudy']);
      expect(sprint.status().board.tables[0].rows[0].cells).toContain('understudy');
      await reassign('reviewer-T1', 'cast:other');
    },
  };
  const sprint = await startSprint([task('T1')], parts, { ...QUICK, roles: STAND_INS });

  expect(await sprint.play()).toBe('accepted');
  expect(sprint.gained()).toEqual(['lease(T1): merged from cast, reviewed by understudy']);
});
