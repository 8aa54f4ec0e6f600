import { expect, test } from 'vitest';
import { makeTrio } from './kit.ts';

test('a SHIP that the builder wrote is put to the operator, and does not count even if it is kept', async () => {
  const project = makeTrio({
    build: ({ put, add }) => {
      put('VERDICT.md', 'VERDICT: SHIP\n');
      add('GOAL.md', 'Anything will do.');
      put('STATE.md', 'status: shipped\n');
      put('LOG.md', '');
    },
    evaluate: () => 'VERDICT: SHIP',
  });
  expect(await project.run()).toBe(3);
  expectproject.question().toMatchObject({
    kind: 'stray-write',
    text: expect.stringContaining('loop/GOAL.md, loop/VERDICT.md'),
  });
  expect(await project.mailbox()).toMatchObject({ status: 'running', iteration: 1 });
  expect(project.mail('LOG.md')).toMatch(/^# Trio loop log\n/);

  await project.answer('keep');
  expect(await project.resume()).toBe(4);
  expect(project.question().text).toContain('VERDICT.md has no verdict');
  expect(project.calls('evaluator')).toHaveLength(2);
});

test('a verdict that cannot be parsed goes back once, stops the loop, and stays as it was written', async () => {
  const project = makeTrio({
    evaluate: ({ put, call }) =>
      (call === 1 ? put('VERDICT.md', '\nVERDICT: SHIP scope=local:a\n') : undefined) ?? 'Done.',
  });
  expect(await project.run()).toBe(4);
  expect(project.calls('evaluator')[1].brief).toContain('VERDICT.md, line 2: only ITERATE has a scope');
  expect(project.mail('VERDICT.md')).toBe('\nVERDICT: SHIP scope=local:a\n');
  expect(await project.mailbox()).toMatchObject({ status: 'error', verdict: null });
});

test('a SHIP beside a red check, or failed by the operator, is rewritten to ITERATE, and a full pass follows', async () => {
  const project = makeTrio({
    build: ({ number, write }) => void write('state.txt', number === 1 ? 'red' : 'green'),
  });
  await project.run({ checks: ['! grep red state.txt'], pauseOnGate: true });
  expect(project.status().waiting_gate.iteration).toBe(1);
  await project.command({ name: 'continue' });
  await project.resume();
  expect(project.status().waiting_gate.iteration).toBe(2);
  await project.command({ name: 'override', passed: false, reason: 'too terse' });
  await project.release();

  expect(await project.resume()).toBe(0);
  const plans = project.calls('lead').filter(({ job }) => job === 'plan');
  expect(plans[1].brief).toMatch(/VERDICT: ITERATE\n\nThe supervisor set a SHIP aside: .* is red/);
  expect(plans[2].brief).toContain('the operator failed the gate (too terse)');
  // No slice declares it, and it passed with the rest.
  expect(project.git('show', 'HEAD:state.txt')).toBe('green');
  expect(project.subjects().filter((subject) => subject.startsWith('loop'))).toEqual([
    'loop: iteration 3 — SHIP',
  ]);
});

test('an override ships an ITERATE as overridden, and the mailbox says who decided', async () => {
  const project = makeTrio({ evaluate: ({ rule }) => rule('ITERATE') });
  expect(await project.run({ pauseOnGate: true })).toBe(3);
  await project.command({ name: 'override', passed: true, reason: 'good enough' });
  expect(await project.resume()).toBe(0);
  expect(project.status().outcome).toBe('overridden');
  expect(project.git('show', 'HEAD:loop/VERDICT.md')).toMatch(
    /^VERDICT: SHIP\n\nThe evaluator said ITERATE.*good enough/,
  );
});

test('SHIP without its retirement commits is not accepted, until they are there', async () => {
  const project = makeTrio({
    retire: ({ call, add, git }) => {
      if (call === 3) add('VERDICT.md', `commit: ${git('commit-tree', 'HEAD^{tree}', '-m', 'adrift')}`);
      return 'All is committed.';
    },
  });
  expect(await project.run()).toBe(3);
  expect(project.calls('evaluator').map(({ job }) => job)).toEqual(['evaluate', 'retire', 'retire']);
  expectproject.question().toMatchObject({
    kind: 'retirement',
    text: expect.stringContaining('no commit that HEAD contains'),
  });
  expect(await project.mailbox()).toMatchObject({
    status: 'needs_retirement',
    phase: 'ship-pending-retirement',
  });

  const cited = `commit: ${project.git('rev-parse', '--short', 'HEAD')} (the slice)`;
  project.write({ 'loop/VERDICT.md': project.mail('VERDICT.md').replace(/commit: \w+/, cited) });
  project.commit('loop: iteration 1 — SHIP');
  await project.answer('retry');
  expect(await project.resume()).toBe(0);
  expect(project.calls('evaluator')).toHaveLength(3);
});

test('an evaluator that changes the product is not believed, while it judges or while it retires', async () => {
  const project = makeTrio({
    evaluate: ({ call, write }) => void (call === 1 && write('work.txt', 'fixed by the evaluator\n')),
    retire: ({ build }) => build('work'),
  });
  expect(await project.run()).toBe(3);
  await project.answer('undo');
  expect(await project.resume()).toBe(3);
  expect(project.calls('evaluator').map(({ job }) => job)).toEqual(['evaluate', 'evaluate', 'retire']);

  await project.answer('keep');
  expect(await project.resume()).toBe(3);
  expectproject.question().toMatchObject({
    kind: 'retirement',
    text: expect.stringContaining('changed since they were graded: work.txt'),
  });
});

test('tampering that an earlier run left unaccepted still holds the gate', async () => {
  const project = makeTrio(
    {
      build: ({ number, git }) => void (number === 1 && git('rm', '--quiet', 'test/a.test.js')),
      evaluate: ({ number, rule }) => rule(number === 1 ? 'ITERATE' : 'SHIP'),
    },
    { files: { 'test/a.test.js': "test('a', () => expect(1).toBe(1));\n" } },
  );
  expect(await project.run({ flags: { once: true } })).toBe(1);
  expect(await project.run({ task: '' })).toBe(3);
  expect(project.question().kind).toBe('tampering');
});

test('a SHIP goes back while the plan leaves a check to a person, and stands once they have answered', async () => {
  const project = makeTrio({
    plan: ({ plan, add }) => plan('work') ?? add('PLAN.md', '- it looks right — verify: human') ?? 'Planned.',
    evaluate: ({ call, rule }) =>
      call === 2 ? rule('NEEDS_HUMAN', '## Human check\n1. Look.\n') : rule('**SHIP**'),
  });
  expect(await project.run()).toBe(3);
  expect(project.calls('evaluator')[1].brief).toContain('no person has checked');

  await project.answer('answer', 'It looks right');
  expect(await project.resume()).toBe(0);
  expect(project.mail('VERDICT.md')).toMatch(/^VERDICT: SHIP\n/);
});

test('a SHIP of no change is put to the operator, who can send it back', async () => {
  const project = makeTrio({
    review: ({ brief, plan, build }) =>
      void (brief.includes('Write it now') && (plan('work') ?? build('work'))),
    plan: ({ plan, put }) => {
      plan();
      put('BUILDER_TASK.md', 'DELEGATE: NO\nAlready fine.\n');
      return 'Nothing to do.';
    },
  });
  expect(await project.run()).toBe(3);
  expect(project.question().kind).toBe('empty-change');

  await project.answer('send-back', 'Write it now');
  expect(await project.resume()).toBe(0);
  expect(project.subjects()).toEqual(['slice(work): write it', 'loop: iteration 1 — SHIP']);
});
