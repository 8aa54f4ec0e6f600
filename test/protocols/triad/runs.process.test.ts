import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFolder } from '../../support/repository.ts';
import { makeTriadProject } from './project.ts';

const PLAN_COMMIT = 'Update the plan, and write down the next task';

const questionsOf = async (project) => (await project.status()).questions.map(({ kind }) => kind);

test('two cycles in panes: a must-fix, the reviewer’s test, messages across the gate, and a clean history', async () => {
  const project = makeTriadProject({
    fix: () => ({ artifact: null, message: 'Mended.' }),
    verify: (turn) => {
      turn.write('test/probe.test.js', '// A probe\n');
      turn.sh('triad note probing now');
    },
    result: (turn) =>
      turn.iteration === 1 && {
        must_fix: true,
        findings: [{ class: 'must-fix', text: 'It drops the last line', file: 'src/work.txt', line: 1 }],
      },
  });
  expect((await project.run()).exitCode).toBe(3);
  expect(project.jobs()).toEqual([
    'request',
    'verify',
    'result',
    'fix',
    'request',
    'verify',
    'result',
    'close',
  ]);
  expect(project.briefs('fix')[0]).toContain('must-fix at src/work.txt:1: It drops the last line');
  expect((await project.status()).questions).toMatchObject([
    { kind: 'human-gate', choices: ['next-cycle', 'finish', 'stop'] },
  ]);
  expect((await project.enbanc('triad', 'note')).stdout).toBe('reviewer: probing now');

  await project.enbanc('triad', 'gate');
  await project.enbanc('resume');
  expect(project.briefs('request')[2]).toMatch(
    /written in `docs\/implement-request-.{10}b\.md`[\s\S]*Carry on\./,
  );
  expect(project.briefs('verify')[2]).not.toContain('probe.test.js');
  await project.enbanc('answer', 'finish');
  expect((await project.enbanc('resume')).exitCode).toBe(0);

  expect(project.subjects()).toEqual([
    'Start',
    'Work of iteration 2',
    PLAN_COMMIT,
    'Work of iteration 3',
    PLAN_COMMIT,
  ]);
  expect(project.git('show', '--name-only', '--format=', 'HEAD~3')).toBe('src/work.txt\ntest/probe.test.js');
  expect(project.git('status', '--porcelain')).toMatch(
    /^(\?\? docs\/review-(request-)?.{10}[abc]\.md\n?){6}$/,
  );
});

test('a result that contradicts itself or lacks its document goes back, and the cap approves nothing', async () => {
  const project = makeTriadProject(
    {
      request: (turn) => turn.call === 1 && { artifact: 'docs/nowhere.md' },
      result: (turn) => ({ must_fix: turn.call !== 2, findings: [{ text: 'It crashes', blocking: true }] }),
    },
    { triad: { max_fixes: 1 } },
  );
  expect((await project.run()).exitCode).toBe(3);
  expect(project.briefs('request')[1]).toContain('docs/nowhere.md does not exist');
  expect(project.briefs('result')[1]).toContain('must_fix: is false, yet a finding is a must-fix');
  expect(project.briefs('fix')).toHaveLength(1);
  expect(await questionsOf(project)).toEqual(['escalation']);

  await project.enbanc('answer', 'fix-again', '--text', 'Try the parser');
  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(project.briefs('fix')[1]).toContain('The operator says: Try the parser');
  await project.enbanc('answer', 'reject');
  expect((await project.enbanc('resume')).exitCode).toBe(1);
  expect(project.jobs()).not.toContain('close');
});

test('a red check and an override each send passed work back, and work closed by an override says so', async () => {
  const project = makeTriadProject(
    { result: (turn) => ({ must_fix: turn.iteration === 3 }) },
    { config: { checks: ['! grep -qx "iteration 1" src/work.txt'] } },
  );
  await project.run('--pause-on', 'gate');
  expect((await project.status()).waiting_gate).toMatchObject({ passed: false, reason: 'checks_failed' });
  for (const command of [
    ['continue'],
    ['override', 'fail', '--reason', 'Name it better'],
    ['override', 'pass', '--reason', 'Good enough'],
    ['answer', 'finish'],
  ]) {
    await project.enbanc(...command);
    await project.enbanc('resume');
  }
  expect(project.briefs('fix')[0]).toContain('which counts as a must-fix');
  expect(project.briefs('fix')[1]).toContain('The operator says: Name it better');
  expect(project.briefs('close')).toEqual([expect.stringContaining('Good enough')]);
  expect((await project.status()).outcome).toBe('overridden');
});

test('a reviewer that fixes the work is asked about, and what changes in closing is reviewed before any commit', async () => {
  const project = makeTriadProject({
    verify: (turn) => turn.call === 1 && turn.write('src/work.txt', 'fixed by the reviewer\n'),
    close: (turn) => turn.iteration === 1 && turn.write('src/work.txt', 'slipped in\n'),
    result: (turn) => ({ must_fix: turn.read('src/work.txt') === 'slipped in\n' }),
  });
  await project.run();
  expect(await questionsOf(project)).toEqual(['stray-write']);
  await project.enbanc('answer', 'undo');
  await project.enbanc('resume');
  expect(await questionsOf(project)).toEqual(['stray-write']);
  await project.enbanc('answer', 'keep');
  await project.enbanc('resume');

  expect(project.jobs()).toEqual([
    ...['request', 'verify', 'verify', 'result', 'close'],
    ...['verify', 'result', 'fix', 'verify', 'result', 'close'],
  ]);
  expect(project.subjects()).toEqual(['Start', 'Work of iteration 3', PLAN_COMMIT]);
  expect(project.git('show', 'HEAD:src/work.txt')).toBe('fixed in iteration 3');
});

test('in Rust the reviewer may add a test module, and is asked about the code beside it', async () => {
  const project = makeTriadProject(
    {
      verify: (turn) => {
        const code = turn.call === 1 ? 'fn mended() {}\n' : turn.read('src/lib.rs');
        turn.write('src/lib.rs', `${code}\n#[cfg(test)]\nmod tests {\n    fn probe() {\n    }\n}\n`);
      },
      close: (turn) => turn.write('NEWS', 'Unreviewed\n'),
    },
    { files: { 'src/lib.rs': 'fn broken() {}\n' } },
  );
  await project.run();
  for (const path of ['src/lib.rs', 'NEWS']) {
    expect((await project.status()).questions).toMatchObject([{ kind: 'stray-write', detail: path }]);
    await project.enbanc('answer', 'undo');
    await project.enbanc('resume');
  }
  expect(project.jobs()).toEqual(['request', 'verify', 'result', 'verify', 'result', 'close']);
  expect(project.git('show', 'HEAD:src/lib.rs')).toMatch(/^fn broken[\s\S]*fn probe/);
  expect((await project.status()).questions[0].detail).toContain('No next task is written down');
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

test('a commit of someone else’s above a snapshot is rewritten only when the operator says so', async () => {
  const project = makeTriadProject({
    result: (turn) => ({ must_fix: turn.iteration === 1 }),
    fix: (turn) =>
      void turn.sh('git -c user.name=Me -c user.email=me@example.com commit -qam "WIP: snapshots"'),
  });
  await project.run();
  expect(await questionsOf(project)).toEqual(['buried-snapshot']);
  expect(project.subjects()[1]).toMatch(/^wip:/);
  await project.enbanc('answer', 'fold');
  await project.enbanc('resume');
  expect(project.subjects()).toEqual(['Start', 'WIP: snapshots', PLAN_COMMIT]);
  expect(project.git('log', '-1', '--format=%an', 'HEAD~1')).toBe('Me');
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
