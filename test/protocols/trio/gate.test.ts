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
  expect(project.question()).toMatchObject({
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
  expect(project.question()).toMatchObject({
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
  expect(project.question()).toMatchObject({
    kind: 'retirement',
    text: expect.stringContaining('changed since they were graded: work.txt'),
  });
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

test('a waived issue has the evaluator rule afresh, and no longer keeps the work from shipping', async () => {
  const project = makeTrio({
    evaluate: ({ rule }) => rule('ITERATE', '## Blocking issues\n1. work.txt:1 is too plain\n'),
  });
  expect(await project.run({ pauseOnGate: true })).toBe(3);
  const [finding] = project.events('turn.finished').at(-1).review.findings;
  expect(finding).toMatchObject({ file: 'work.txt', line: 1, text: 'is too plain', unverified: null });
  await project.command({ name: 'waive', id: finding.id, reason: 'plain is fine' });
  await project.release();

  expect(await project.resume()).toBe(0);
  expect(project.jobs()).toBe('scout plan build review scout evaluate evaluate retire');
  expect(project.mail('VERDICT.md')).toMatch(/^VERDICT: SHIP\n\n.*every blocking issue is waived/);
});

test('files that change at a waiting gate are evaluated again, and retirement commits them', async () => {
  const project = makeTrio({ retire: () => 'COMMIT: loop: iteration 1 — SHIP' });
  expect(await project.run({ pauseOnGate: true })).toBe(3);
  project.write({ 'work.txt': 'mended by hand\n' });
  await project.release();

  expect(await project.resume()).toBe(0);
  const attempts = project.calls('evaluator').flatMap(({ brief }) => brief.match(/^attempt: .*/m) ?? []);
  expect(new Set(attempts).size).toBe(2);
  expect(project.git('show', 'HEAD:work.txt')).toBe('mended by hand');
});

test('a goal or a verdict that is edited at a waiting gate keeps a SHIP from taking effect', async () => {
  const project = makeTrio();
  await project.run({ pauseOnGate: true });
  expect(project.status().waiting_gate.iteration).toBe(1);
  project.write({ 'loop/GOAL.md': `${project.mail('GOAL.md')}- It must rhyme.\n` });
  await project.command({ name: 'continue' });
  await project.resume();
  expect(project.status().waiting_gate.iteration).toBe(2);
  project.write({ 'loop/VERDICT.md': 'VERDICT: ITERATE scope=local:work.txt\nIt does not scan.\n' });
  await project.release();

  expect(await project.resume()).toBe(0);
  expect(project.calls('evaluator')[1].brief).toContain('It must rhyme.');
  expect(project.calls('repair')[0].brief).toContain('It does not scan.');
  expect(project.subjects().at(-1)).toBe('loop: iteration 3 — SHIP');
});

test('guidance on a scoped fault reaches the lead, and a slice in another repository ships only on the operator’s word', async () => {
  const project = makeTrio(
    {
      plan: ({ usual, get, put }) =>
        usual() &&
        (put('PLAN.md', get('PLAN.md').replace('    status', '    repo: lib\n    status')) ?? 'Planned.'),
      build: ({ write, git, number }) => {
        write('lib/work.txt', `${number}\n`);
        git('-C', 'lib', 'init', '--quiet');
        git('-C', 'lib', 'add', '.');
        return git('-C', 'lib', 'commit', '--message', 'slice(work): write it');
      },
      evaluate: ({ number, rule }) => rule(number === 1 ? 'ITERATE scope=local:work.txt' : 'SHIP'),
      retire: () => 'COMMIT: loop: iteration 3 — SHIP',
    },
    { files: { '.gitignore': 'lib/\n' } },
  );
  expect(await project.run({ pauseOnGate: true })).toBe(3);
  await project.command({ name: 'decide' });
  await project.answer('send-back', 'Count higher');
  await project.command({ name: 'break', mode: 'never' });

  expect(await project.resume()).toBe(3);
  expect(project.calls('lead')[2].brief).toContain('Count higher');
  expect(project.question()).toMatchObject({
    kind: 'other-repository',
    text: expect.stringContaining('lib'),
  });
  await project.answer('send-back', 'Count to three');
  expect(await project.resume()).toBe(3);
  expect(project.calls('lead')[4].brief).toContain('Count to three');
  await project.answer('allow');
  expect(await project.resume()).toBe(0);
  expect(project.mail('VERDICT.md')).toContain(`commit: ${project.git('-C', 'lib', 'rev-parse', 'HEAD')}`);
});

test('a slice whose commit changes nothing is a question, and the lead can be sent back', async () => {
  const project = makeTrio({
    build: ({ git }) => git('commit', '--allow-empty', '--message', 'slice(work): nothing') && 'Built.',
    review: ({ brief, build }) => void (brief.includes('Write the file') && build('work')),
  });
  expect(await project.run()).toBe(3);
  expect(project.question().kind).toBe('empty-change');
  await project.answer('send-back', 'Write the file');
  expect(await project.resume()).toBe(0);
  expect(project.git('show', 'HEAD:work.txt')).toContain('lead');
});
