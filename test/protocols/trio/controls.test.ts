import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeTrioProject } from './project.ts';

test('a waived issue has the evaluator rule afresh, and no longer keeps the work from shipping', async () => {
  const project = makeTrioProject({
    evaluate: ({ rule }) => rule('ITERATE', '## Blocking issues\n1. work.txt:1 is too plain\n'),
  });
  expect((await project.run('--pause-on', 'gate')).exitCode).toBe(3);
  const [finding] = project.events('turn.finished').at(-1).review.findings;
  expect(finding).toMatchObject({ file: 'work.txt', line: 1, text: 'is too plain', unverified: null });
  await project.enbanc('waive', finding.id, '--reason', 'plain is fine');
  await project.enbanc('break', 'never');
  await project.enbanc('continue');

  expect(await project.enbanc('resume')).toMatchObject({ exitCode: 0 });
  expect(project.jobs()).toBe('scout plan build review scout evaluate evaluate retire');
  expect(project.mail('VERDICT.md')).toMatch(/^VERDICT: SHIP\n\n.*every blocking issue is waived/);
});

test('files that change at a waiting gate are evaluated again, and retirement commits them', async () => {
  const project = makeTrioProject({ retire: () => 'COMMIT: loop: iteration 1 — SHIP' });
  expect((await project.run('--pause-on', 'gate')).exitCode).toBe(3);
  project.write({ 'work.txt': 'mended by hand\n' });
  await project.enbanc('break', 'never');
  await project.enbanc('continue');

  expect(await project.enbanc('resume')).toMatchObject({ exitCode: 0 });
  const attempts = project.calls('evaluator').flatMap(({ brief }) => brief.match(/^attempt: .*/m) ?? []);
  expect(new Set(attempts).size).toBe(2);
  expect(project.git('show', 'HEAD:work.txt')).toBe('mended by hand');
});

test('a goal or a verdict that is edited at a waiting gate keeps a SHIP from taking effect', async () => {
  const project = makeTrioProject();
  const running = project.run('--pause-on', 'gate', '--wait');
  await project.untilStatus({ waiting_gate: { iteration: 1 } });
  project.write({ 'loop/GOAL.md': `${project.mail('GOAL.md')}- It must rhyme.\n` });
  await project.enbanc('continue');
  await project.untilStatus({ waiting_gate: { iteration: 2 } });
  project.write({ 'loop/VERDICT.md': 'VERDICT: ITERATE scope=local:work.txt\nIt does not scan.\n' });
  await project.enbanc('break', 'never');
  await project.enbanc('continue');

  expect((await running).exitCode).toBe(0);
  expect(project.calls('evaluator')[1].brief).toContain('It must rhyme.');
  expect(project.calls('repair')[0].brief).toContain('It does not scan.');
  expect(project.subjects().at(-1)).toBe('loop: iteration 3 — SHIP');
});

test('guidance on a scoped fault reaches the lead, and a slice may be in another repository', async () => {
  const project = makeTrioProject(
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
  expect((await project.run('--pause-on', 'gate')).exitCode).toBe(3);
  await project.enbanc('escalate', 'decide');
  await project.enbanc('answer', 'send-back', '--text', 'Count higher');
  await project.enbanc('break', 'never');

  expect(await project.enbanc('resume')).toMatchObject({ exitCode: 0 });
  expect(project.calls('lead')[2].brief).toContain('Count higher');
  expect(project.mail('VERDICT.md')).toContain(`commit: ${project.git('-C', 'lib', 'rev-parse', 'HEAD')}`);
});

test('a slice whose commit changes nothing is a question, and the lead can be sent back', async () => {
  const project = makeTrioProject({
    build: ({ git }) => git('commit', '--allow-empty', '--message', 'slice(work): nothing') && 'Built.',
    review: ({ brief, build }) => void (brief.includes('Write the file') && build('work')),
  });
  expect((await project.run()).exitCode).toBe(3);
  expect((await project.question()).kind).toBe('empty-change');
  await project.enbanc('answer', 'send-back', '--text', 'Write the file');
  expect(await project.enbanc('resume')).toMatchObject({ exitCode: 0 });
  expect(project.git('show', 'HEAD:work.txt')).toContain('lead');
});

test('with --worktree, from a subfolder, the mailbox and its commits stay on the run’s own branch', async () => {
  const project = makeTrioProject(
    // Its paths are from the subfolder, where the roles work.
    { evaluate: ({ number, rule }) => rule(number === 1 ? 'ITERATE scope=local:work.txt' : 'SHIP') },
    { files: { 'app/a.txt': 'a\n' } },
  );
  const flags = ['--worktree', '--mailbox', 'loop-app'];
  expect(await project.enbancWith({ cwd: join(project.dir, 'app') }, 'run', 'Work', ...flags)).toMatchObject({
    exitCode: 0,
  });
  const branch = project.git('branch', '--list', 'enbanc/*', '--format=%(refname:short)');
  expect(project.git('show', `${branch}:app/loop-app/STATE.md`)).toContain('status: shipped');
  expect(project.subjects()).toEqual([]);
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});
