import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFolder } from '../../support/repository.ts';
import { makeTriadProject } from './project.ts';

const PLAN_COMMIT = 'Update the plan, and write down the next task';

const questionsOf = async (project) => (await project.status()).questions.map(({ kind }) => kind);

test('a role leaves a note, and the operator opens the human gate with a message and then finishes', async () => {
  const project = makeTriadProject({ verify: (turn) => void turn.sh('triad note probing now') });
  expect((await project.run()).exitCode).toBe(3);
  expect((await project.enbanc('triad', 'note')).stdout).toBe('reviewer: probing now');
  expect(await project.json('triad', 'note', 'thanks')).toMatchObject({ last_message: 'operator: thanks' });

  await project.enbanc('triad', 'gate', 'Now', 'the', 'parser');
  expect(await project.enbanc('triad', 'gate')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('does not wait at the human gate'),
  });
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(project.briefs('request')[1]).toContain('Now the parser');
  await project.enbanc('answer', 'finish');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
});

test('--max-iterations caps the fixes, and work that the operator rejects exits with 1', async () => {
  const project = makeTriadProject({ result: () => ({ must_fix: true }) });
  expect((await project.run('--max-iterations', '1')).exitCode).toBe(3);
  expect(await questionsOf(project)).toEqual(['escalation']);
  await project.enbanc('answer', 'reject');
  expect((await project.enbanc('resume')).exitCode).toBe(1);
});

test('a rollback in a pane saves the damage, puts the files back and starts the turn again', async () => {
  const project = makeTriadProject({
    verify: async (turn) => {
      if (turn.call > 1) return;
      turn.write('src/work.txt', 'damaged\n');
      await turn.cue('never');
    },
  });
  await project.run('--detach');
  await project.untilCalls('reviewer', 1);
  await expect.poll(() => project.read('src/work.txt')).toBe('damaged\n');
  expect(project.subjects()).toEqual([
    'Start',
    expect.stringMatching(/^wip: review snapshot \d{4}-\d\d-\d\da$/),
  ]);
  const asRole = await project.enbancWith(
    { env: { ...project.env, ENBANC_ROLE: 'worker' } },
    'triad',
    'rollback',
  );
  expect(asRole.exitCode).toBe(2);
  expect((await project.enbanc('triad', 'rollback')).exitCode).toBe(0);

  await project.untilQuestion('human-gate');
  expect(project.git('show', 'HEAD:src/work.txt')).toBe('iteration 1');
  const [saved] = project.snapshots('before-restore');
  expect(project.inSnapshot(saved, 'src/work.txt')).toBe('damaged');
  expect((await project.enbanc('triad', 'rollback')).stderr).toContain('No review snapshot');
});

test('a host that dies between a commit and its record repeats neither the commit nor a turn', async () => {
  const project = makeTriadProject();
  await project.run();
  const journal = join((await project.status()).records, 'journal.jsonl');
  const head = project.git('rev-parse', 'HEAD');

  for (const key of ['own/1/closed', 'own/1/commits']) {
    const lines = readFileSync(journal, 'utf8').split('\n');
    const cut = lines.findIndex((line) => line.includes(`"key":"${key}"`));
    expect(cut).toBeGreaterThan(0);
    writeFileSync(journal, `${lines.slice(0, cut).join('\n')}\n`);
    await project.enbanc('resume');
    expect(await questionsOf(project)).toEqual(['human-gate']);
    expect(project.git('rev-parse', 'HEAD')).toBe(head);
  }
  expect(project.jobs()).toEqual(['request', 'verify', 'result', 'close']);
});

test('a repository’s first commit is the work, not its snapshot, also from a subfolder', async () => {
  const project = makeTriadProject({}, { files: { 'app/README.md': '# App\n' } });
  project.git('update-ref', '-d', 'HEAD');
  const enbanc = (...args) => project.enbancWith({ cwd: join(project.dir, 'app') }, ...args);
  await enbanc('run', 'Begin');
  await enbanc('answer', 'go-on');
  await enbanc('resume');
  expect(project.subjects()).toEqual(['Work of iteration 1', PLAN_COMMIT]);
  // What the user had staged stays staged.
  expect(project.git('status', '--porcelain')).toMatch(/^(A {2}.*\n){3}(\?\? app\/docs\/review-.*\n?){2}$/);
});

test('at the gate an edit is reviewed afresh and a waiver lets work close; an edit at the human gate is named', async () => {
  const project = makeTriadProject({
    result: () => ({ must_fix: true, findings: [{ text: 'The name is wrong', blocking: true }] }),
  });
  await project.run('--pause-on', 'gate', '--worktree');
  const worktree = openFolder((await project.status()).dir);
  worktree.write({ 'src/work.txt': 'edited by hand\n' });
  const { id } = project.events('turn.finished').at(-1).review.findings[0];
  for (const command of [['continue'], ['waive', id, '--reason', 'It is fine'], ['continue']]) {
    await project.enbanc(...command);
    await project.enbanc('resume');
  }
  expect(await questionsOf(project)).toEqual(['human-gate']);
  expect(project.jobs()).toEqual(['request', ...Array(3).fill(['verify', 'result']).flat(), 'close']);
  expect(worktree.git('log', '--format=%s', 'HEAD~1')).toBe('Work of iteration 1\nStart');
  expect(worktree.git('show', 'HEAD~1:src/work.txt')).toBe('edited by hand');

  worktree.write({ 'src/late.txt': 'late\n' });
  await project.enbanc('answer', 'finish');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  await project.enbanc('answer', 'allow');
  expect((await project.enbanc('resume')).stdout).toContain('not reviewed: src/late.txt');
  expect(project.subjects()).toEqual(['Start']);
});

test('bad settings, and a missing task where no client has one, start nothing', async () => {
  const misspelt = await makeTriadProject({}, { triad: { max_fix: 2, port: 70_000 } }).run();
  expect(misspelt.exitCode).toBe(2);
  expect(misspelt.stderr).toMatch(/triad\.port: is no port[\s\S]*max_fixes/);
  expect(await makeTriadProject().enbanc('run')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('The task is empty'),
  });
});
