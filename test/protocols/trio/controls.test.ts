import { expect, test } from 'vitest';
import { makeTrio } from './kit.ts';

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

test('guidance on a scoped fault reaches the lead, and a slice may be in another repository', async () => {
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
      retire: () => 'COMMIT: loop: iteration 2 — SHIP',
    },
    { files: { '.gitignore': 'lib/\n' } },
  );
  expect(await project.run({ pauseOnGate: true })).toBe(3);
  await project.command({ name: 'decide' });
  await project.answer('send-back', 'Count higher');
  await project.command({ name: 'break', mode: 'never' });

  expect(await project.resume()).toBe(0);
  expect(project.calls('lead')[2].brief).toContain('Count higher');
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
