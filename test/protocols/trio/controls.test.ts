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
  const project = makeTrioProject({}, { files: { 'app/a.txt': 'a\n' } });
  const flags = ['--worktree', '--mailbox', 'loop-app'];
  expect(await project.enbancWith({ cwd: join(project.dir, 'app') }, 'run', 'Work', ...flags)).toMatchObject({
    exitCode: 0,
  });
  const branch = project.git('branch', '--list', 'enbanc/*', '--format=%(refname:short)');
  expect(project.git('show', `${branch}:app/loop-app/STATE.md`)).toContain('status: shipped');
  expect(project.subjects()).toEqual([]);
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});
