import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { pipelineFaults } from '../../support/pipeline.ts';
import { finding, task } from './agents.ts';
import { QUICK, startSprint } from './kit.ts';

test('six tasks in two waves have three builders at work at once, and land as one reviewed commit each', async () => {
  const tasks = [1, 2, 3, 4, 5, 6].map((n) => task(`T${n}`, { depends: n > 4 ? ['T1'] : [] }));
  let release = (_?) => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const sprint = await startSprint(
    tasks,
    {
      async build({ task, read }) {
        await released;
        if (task === 'T5') read('T1.txt');
      },
      test: ({ write }) => write('all.test.txt', 'by the tester\n'),
      wrap: () => ({ lessons: ['Write the work down early'], gotchas: ['Ids are upper case'] }),
    },
    {
      checks: ['date > check.log'],
      roles: { builder: { agent: ['cast:a', 'understudy:b'] }, reviewer: { agent: ['cast:a', 'cast:c'] } },
    },
  );
  const playing = sprint.play();
  await expect.poll(() => sprint.jobs('build').length).toBe(3);

  expect(
    sprint
      .jobs('build')
      .map(({ seat }) => seat)
      .sort(),
  ).toEqual(['builder-T1', 'builder-T2', 'builder-T3']);
  expect(sprint.read('ops/TASKS.md')).toMatch(/## Active\n\n- \[ \] T4.*## In Progress\n\n- \[-\] T1/s);
  expect(sprint.git('rev-parse', 'main')).toBe(sprint.start);
  release();

  expect(await playing).toBe('accepted');
  expect(sprint.warnings()).not.toContain('had been edited');
  const pairs = ['cast:a, reviewed by cast:c', 'understudy:b, reviewed by cast:a'];
  expect(sprint.gained()).toEqual([
    ...tasks.map(({ id }, place) => `lease(${id}): merged from ${pairs[place % 2]}`),
    'review(1): tests and fixes on the merged tasks',
  ]);
  expect(sprint.jobs('lane')[0].brief).toContain('by the tester');
  expect(sprint.jobs('review').filter(({ brief }) => brief.includes('CLAIM'))).toEqual([]);
  expect(sprint.git('status', '--short', '--branch')).toBe('## main\n?? check.log\n?? ops/');
  expect(sprint.git('branch')).toBe('* main');
  expect(sprint.git('worktree', 'list').split('\n')).toHaveLength(1);

  expect(sprint.read('ops/.sprint-complete')).toBe('');
  expect(parse(sprint.read('ops/leases.toml')).lease.T2).toMatchObject({
    state: 'merged',
    builder_cli: 'understudy',
    pinned_reviewer: 'cast:a',
    merge_commit: sprint.git('rev-parse', 'main~5'),
  });
  expect(sprint.read('ops/CHANGELOG.md')).toContain(
    'T6: Write T6 (built by understudy:b, reviewed by cast:a',
  );
  expect(sprint.read('ops/MEMORY.md')).toContain('## Gotchas\n- Ids are upper case');
  expect(sprint.has('ops/REVIEW_LOGIC.md')).toBe(false);
  expect(readdirSync(join(sprint.dir, 'ops/archive'), { recursive: true }).join()).toContain('REVIEW_LOGIC');
  expect(sprint.events('board.shown').at(-1).board.tables[0].rows[4]).toEqual({
    mark: 'good',
    cells: ['T5', '2', 'a', 'c', '1', '0'],
  });
});

test('a plan goes back with its cause, an assumption waits for the operator, and the third refusal asks', async () => {
  const sprint = await startSprint([task('T1'), task('T2')], {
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

  expect(await sprint.play()).toBe('assumptions');
  const [, second, third] = sprint.jobs('plan');
  expect(second.brief).toContain('The dependencies form a cycle: T1 → T2 → T1.');
  expect(third.brief).toContain('T1 and T2 share T1.txt in wave 1.');
  expect(sprint.question()).toMatchObject({ kind: 'assumptions', detail: '- Text means ASCII' });

  expect(await sprint.answer('confirm')).toBe('plan');
  expect(sprint.question()).toMatchObject({ kind: 'plan', detail: 'T2 is vague' });
  expect(sprint.jobs('build')).toEqual([]);
  expect(await sprint.answer('build')).toBe('accepted');
});

test('a quick sprint has no analyst, tester or lane, and a second one builds on the first one’s files', async () => {
  const partsOf = (number) => ({
    build({ write }) {
      write('T1.txt', `sprint ${number}\n`);
      return { instead: true, summary: 'Done.' };
    },
    wrap: () => ({ summary: `Sprint ${number} is over.`, lessons: ['Write the work down early'] }),
  });
  const first = await startSprint([task('T1')], partsOf(1), QUICK);
  expect(await first.play()).toBe('accepted');
  expect(first.turns.map(({ job }) => job)).toEqual(['plan', 'build', 'review', 'wrap']);

  const second = await startSprint([task('T1')], partsOf(2), { ...QUICK, dir: first.dir });
  expect(await second.play()).toBe('accepted');
  expect(second.jobs('plan')[0].brief).toContain('Write the work down early');
  expect(second.read('ops/CHANGELOG.md')).toMatch(/Sprint 1 is over.*Sprint 2 is over/s);
  expect(first.gained()).toHaveLength(2);
});

test('files of the user’s in ops/ are neither overwritten nor hidden from review', async () => {
  const files = { 'ops/TASKS.md': 'Mine.\n', 'ops/GOALS.md': 'Be brief.\n' };
  const sprint = await startSprint(
    [task('T1', { files: ['T1.txt', 'ops/TASKS.md'] })],
    { build: ({ write, read }) => write('ops/TASKS.md', `${read('ops/TASKS.md')}By the builder.\n`) },
    { files },
  );

  expect(await sprint.play()).toBe('accepted');
  expect(sprint.warnings()).toContain('ops/TASKS.md is yours');
  expect(sprint.read('ops/TASKS.md')).toBe('Mine.\nBy the builder.\n');
  expect(sprint.jobs('lane')[0].brief).toContain('+By the builder.');
  expect(sprint.jobs('plan')[0].brief).toContain('`ops/GOALS.md`');
  expect(sprint.read('.triforge/TASKS.md')).toContain('- [x] T1');
});

test('a lane with no coverage line, or one that misses a file, blocks convergence until the third cycle asks', async () => {
  const sprint = await startSprint([task('T1')], {
    lane: ({ iteration }) =>
      [{ coverage: null }, { review_scope: [] }, { coverage: 'partial — no time' }][iteration - 1],
  });
  expect(await sprint.play()).toBe('escalation');

  expect(sprint.gates()).toEqual(['coverage_gap', 'coverage_gap']);
  expect(sprint.jobs('lane')[2].brief).toContain('did not name T1.txt');
  expect(sprint.jobs('fix')).toEqual([]);
  expect(sprint.question()).toMatchObject({
    kind: 'escalation',
    detail: expect.stringContaining('Recommended: send it back'),
  });
  expect(sprint.read('ops/REVIEW_LOGIC.md')).toMatch(/\nCoverage: partial — no time\n$/);
  expect(sprint.gained()).toEqual([]);

  expect(await sprint.answer('send-back', 'Look harder')).toBe('accepted');
  expect(sprint.jobs('fix')[0].brief).toContain('Look harder');
});

test('findings are merged and fixed, while a made sentinel and an edit to the contracts are refused', async () => {
  const sprint = await startSprint(
    [task('T1')],
    {
      lane({ iteration, seat }) {
        const opinion = finding({
          severity: 'P3',
          line: 9,
          summary: `${seat} says so`,
          advice: seat === 'logic' ? 'add' : 'remove',
        });
        return iteration === 1 ? { findings: [finding(), opinion] } : {};
      },
      fix({ write }) {
        write('ops/.sprint-complete', '');
        write('ops/CONTRACTS.md', 'Anything goes.\n');
        write('T1.txt', 'fixed\n');
        return { proposals: ['Allow any text'] };
      },
    },
    { table: { lanes: ['logic', 'security'] } },
  );
  expect(await sprint.play()).toBe('accepted');

  expect(sprint.gates()).toEqual(['not_converged', null]);
  expect(sprint.events('gate.decided')[0].decision).toMatchObject({
    dissent: true,
    explanation: 'P2 1 > 0',
  });
  expect(sprint.jobs('fix')[0].brief).toMatch(
    /1\. .*it is wrong \(logic, security\).*CONTRADICTION at T1.txt:9/s,
  );
  const secondLooks = sprint
    .jobs('lane')
    .slice(2)
    .map(({ brief }) => brief);
  expect(secondLooks.map((brief) => brief.match(/\w+ says so/g)).sort()).toEqual([
    ['logic says so'],
    ['security says so'],
  ]);
  expect(sprint.read('ops/TASKS.md')).toMatch(/Review dispositions — Cycle 1\n\n.*it is wrong.* — fixed/);

  expect(sprint.warnings()).toMatch(/sprint-complete appeared before the sprint was complete/);
  expect(sprint.warnings()).toMatch(/An edit to ops\/CONTRACTS.md was refused/);
  expect(sprint.read('ops/CONTRACTS.md')).toContain('Each file holds its id.');
  expect(sprint.read('ops/MEMORY.md')).toContain('## Interface proposals\n- Allow any text');
  expect(sprint.git('show', 'main:T1.txt')).toBe('fixed');
});

test('--convergence fast lets a P2 through, but never a red check', async () => {
  const sprint = await startSprint(
    [task('T1')],
    {
      test: ({ write }) => write('red', ''),
      fix: ({ sh }) => void sh('rm red'),
      lane: () => ({ findings: [finding()] }),
    },
    { flags: { convergence: 'fast' }, checks: ['test ! -e red'] },
  );
  expect(await sprint.play()).toBe('accepted');

  expect(sprint.gates()).toEqual(['checks_failed', null]);
  expect(sprint.jobs('lane')).toHaveLength(1);
  expect(sprint.events('report.given')[0].markdown).toMatch(/Findings that remain.*it is wrong/s);
});

test('an edit at the waiting gate is reviewed before it is promoted, and a waived finding stops blocking', async () => {
  const sprint = await startSprint([task('T1')], {
    lane: () => ({ findings: [finding({ id: 'wrong' })] }),
  });
  await sprint.command({ name: 'break', mode: 'gate' });
  expect(await sprint.play()).toBe('gate');
  await sprint.command({ name: 'waive', id: 'wrong', reason: 'Known' });
  expect(await sprint.play()).toBe('gate');
  sprint.write('T1.txt', 'by hand\n');
  await sprint.command({ name: 'break', mode: 'never' });
  await sprint.command({ name: 'continue' });

  expect(await sprint.play()).toBe('accepted');
  expect(sprint.jobs('lane').at(-1).brief).toContain('+by hand');
  expect(sprint.git('show', 'main:T1.txt')).toBe('by hand');
  expect(sprint.jobs('build')).toHaveLength(1);
});

test('a sprint that has run out of iterations goes on once it is given more', async () => {
  const parts = { build: ({ iteration }) => (iteration === 1 ? { instead: true, summary: 'Nothing.' } : {}) };
  const sprint = await startSprint([task('T1')], parts, { ...QUICK, maxIterations: 1 });
  expect(await sprint.play()).toBe('rejected');

  await sprint.command({ name: 'resume', caps: { maxIterations: 2 }, agents: {} });
  expect(await sprint.play()).toBe('accepted');
  expect(sprint.events('report.given').map(({ markdown }) => markdown)).toEqual([
    expect.stringContaining('Nothing was promoted'),
    expect.stringContaining('The work was promoted to main'),
  ]);
});

test('a rewind takes back the commits and the fix since that gate, and builds no task again', async () => {
  const sprint = await startSprint([task('T1')], {
    lane: ({ iteration }) => (iteration < 3 ? { findings: [finding()] } : {}),
    fix: ({ write, iteration }) => write('T1.txt', `fix ${iteration}\n`),
  });
  await sprint.command({ name: 'break', mode: 'gate' });
  await sprint.play();
  await sprint.command({ name: 'continue' });
  expect(await sprint.play()).toBe('gate');

  await sprint.command({ name: 'rewind', iteration: 1 });
  await sprint.command({ name: 'break', mode: 'never' });
  await sprint.command({ name: 'continue' });
  expect(await sprint.play()).toBe('accepted');
  expect(sprint.gained().map((subject) => subject.split(':')[0])).toEqual(['lease(T1)', 'review(3)']);
  expect(sprint.git('show', 'main:T1.txt')).toBe('fix 3');
  expect(pipelineFaults(sprint.events())).toEqual([]);
  expect(sprint.jobs('build')).toHaveLength(1);
});

const NEEDS_APPROVAL = { files: { 'ops/roster.toml': '[promotion]\nrequire_user_approval = true\n' } };

test('a rewind of a complete sprint removes its sentinel at once, and blames nobody for it', async () => {
  const sprint = await startSprint([task('T1')], {}, NEEDS_APPROVAL);
  await sprint.play();
  expect(await sprint.answer('keep')).toBe('accepted');
  expect(sprint.has('ops/.sprint-complete')).toBe(true);

  await sprint.command({ name: 'rewind', iteration: 1 });
  expect(sprint.has('ops/.sprint-complete')).toBe(false);
  await sprint.command({ name: 'continue' });
  await sprint.play();
  expect(await sprint.answer('promote')).toBe('accepted');
  expect(sprint.has('ops/.sprint-complete')).toBe(true);
  expect(sprint.warnings()).not.toContain('.sprint-complete');
});

test('after an amendment, the unpromoted commits are still the sprint’s own, and the operator’s are not', async () => {
  const tasks = [task('T1')];
  const sprint = await startSprint(tasks, {}, NEEDS_APPROVAL);
  await sprint.play();
  await sprint.answer('keep');
  sprint.git('commit', '--quiet', '--allow-empty', '--message', 'Mine');

  tasks[0] = task('T2');
  await sprint.command({ name: 'amend', text: 'Add T2', caps: {}, agents: {} });
  expect(await sprint.play()).toBe('promotion');
  expect(sprint.question().text).toBe(
    'Promoting the work to main needs your approval: it brings 1 commit that the sprint did not make; require_user_approval is set.',
  );
  expect(await sprint.answer('promote')).toBe('accepted');
  expect(sprint.gained().map((subject) => subject.split(':')[0])).toEqual(['lease(T1)', 'Mine', 'lease(T2)']);
  expect(sprint.events('document.shown').at(-1).markdown).toContain('## T2:');
});

test('an amendment from another branch waits until the checkout is back at the unpromoted work', async () => {
  const tasks = [task('T1')];
  const sprint = await startSprint(tasks, {}, NEEDS_APPROVAL);
  await sprint.play();
  await sprint.answer('keep');
  sprint.git('switch', 'main');
  tasks[0] = task('T2');
  await sprint.command({ name: 'amend', text: 'Add T2', caps: {}, agents: {} });
  await sprint.play();
  expect(sprint.question().text).toContain('Run `git switch enbanc/');
  expect(sprint.git('branch', '--show-current')).toBe('main');

  sprint.git('switch', '-');
  expect(await sprint.answer('retry')).toBe('promotion');
  expect(await sprint.answer('promote')).toBe('accepted');
  expect(sprint.git('ls-tree', '--name-only', 'main', 'T1.txt', 'T2.txt')).toBe('T1.txt\nT2.txt');
});
