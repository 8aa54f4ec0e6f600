import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { progressOf } from '../../../protocols/triad/state.ts';
import { fold } from '../../../src/engine/state/fold/index.ts';
import { tableIn } from '../../support/board.ts';
import { startRun } from '../../support/kit.ts';
import { USUAL } from './project.ts';

const PLAN_COMMIT = 'Update the plan, and write down the next task';

/** A part may add to its job's usual reply. The turn's document is written for it. */
async function startTriad(parts = {}, options = {}) {
  const agents = Object.entries(USUAL).map(([job, usual]) => [
    job,
    async (turn) => {
      const artifact = turn.env.TRIAD_ARTIFACT || undefined;
      if (artifact) turn.write(artifact, `The ${job} document.\n`);
      return { artifact, ...usual(turn), ...(await parts[job]?.(turn)) };
    },
  ]);
  const run = await startRun('triad', { ...options, agents: Object.fromEntries(agents) });
  return {
    ...run,
    jobs: () => run.turns.map(({ job }) => job),
    briefs: (job) => run.turns.flatMap((turn) => (turn.job === job ? turn.brief : [])),
    subjects: () => run.sh('git log --reverse --format=%s').split('\n'),
    asked: () => run.status().questions.map(({ kind }) => kind),
    async steer(command) {
      await run.command(command);
      return run.play();
    },
  };
}

async function playTriad(parts?, options?) {
  const run = await startTriad(parts, options);
  await run.play();
  return run;
}

const mustFixOnce = (turn) =>
  turn.iteration === 1 && {
    must_fix: true,
    findings: [{ class: 'must-fix', text: 'It drops the last line', file: 'src/work.txt', line: 1 }],
  };

test('two cycles: a must-fix, the reviewer’s test, messages across the gate, and a clean history', async () => {
  const run = await playTriad({
    fix: () => ({ artifact: null, message: 'Mended.' }),
    verify: (turn) => turn.write('test/probe.test.js', '// A probe\n'),
    result: mustFixOnce,
  });
  expect(run.jobs()).toEqual(['request', 'verify', 'result', 'fix', 'request', 'verify', 'result', 'close']);
  expect(run.briefs('fix')[0]).toContain('must-fix at src/work.txt:1: It drops the last line');
  expect(run.status().questions).toMatchObject([
    { kind: 'human-gate', choices: ['next-cycle', 'finish', 'stop'] },
  ]);

  await run.answer('next-cycle');
  expect(run.briefs('request')[2]).toMatch(
    /written in `docs\/implement-request-.{10}b\.md`[\s\S]*Carry on\./,
  );
  expect(run.briefs('verify')[2]).not.toContain('probe.test.js');
  expect((await run.answer('finish')).outcome).toBe('accepted');

  expect(run.subjects()).toEqual([
    ...['Start', 'Work of iteration 2', PLAN_COMMIT],
    ...['Work of iteration 3', PLAN_COMMIT],
  ]);
  expect(run.sh('git show --name-only --format= HEAD~3')).toBe('src/work.txt\ntest/probe.test.js');
  expect(run.sh('git status --porcelain')).toMatch(/^(\?\? docs\/review-(request-)?.{10}[abc]\.md\n?){6}$/);
});

test('the next cycle reviews edits at the human gate, and to finish over them is an override that commits none', async () => {
  const run = await playTriad({ close: (turn) => turn.write('docs/plan-main.md', `${turn.iteration}\n`) });
  run.write('src/between.txt', 'by hand\n');
  await run.answer('next-cycle');
  expect(run.briefs('verify')[1]).toContain('src/between.txt');

  run.write('src/work.txt', 'edited last\n');
  run.write('src/late.txt', 'late\n');
  await run.answer('finish');
  const { outcome, warnings } = await run.answer('allow');
  expect(outcome).toBe('overridden');
  expect(warnings.join('\n')).toMatch(/not reviewed: src\/late\.txt.*src\/work\.txt/);
  const questions = run.events().filter(({ type }) => type === 'question.asked');
  expect(questions.map(({ kind }) => kind)).toEqual(['human-gate', 'human-gate', 'unreviewed']);
  expect(run.read('src/work.txt')).toBe('edited last\n');
  expect(run.sh('git ls-files src')).toBe('src/work.txt');
  expect(run.sh('git show HEAD:src/work.txt')).toBe('iteration 2');
});

test('a run that finishes over edits is accepted once they are gone, or a cycle has reviewed them', async () => {
  const run = await playTriad();
  run.write('src/late.txt', 'late\n');
  await run.answer('finish');
  await run.answer('retry');
  expect(run.asked()).toEqual(['unreviewed']);
  await run.answer('next-cycle');
  expect(run.briefs('verify')[1]).toContain('src/late.txt');
  expect(progressOf(fold(run.events())).cycle).toBe(2);

  run.write('src/later.txt', 'later\n');
  await run.answer('finish');
  run.sh('rm src/later.txt');
  expect((await run.answer('retry')).outcome).toBe('accepted');
});

test('the close commits only the plan and the next task, and other Markdown is a question', async () => {
  const run = await playTriad({
    close(turn) {
      turn.write('docs/plan-main.md', 'The plan\n');
      turn.write('docs/next.md', 'The next task\n');
      if (turn.iteration === 1) turn.write('docs/diary.md', 'Saved by the operator meanwhile\n');
      return { artifact: 'docs/next.md' };
    },
  });
  expect(run.status().questions).toMatchObject([{ kind: 'stray-write', detail: 'docs/diary.md' }]);
  await run.answer('keep');
  expect(run.briefs('verify')[1]).toContain('docs/diary.md');
  expect(run.asked()).toEqual(['human-gate']);
});

test('a result that contradicts itself or lacks its document goes back, and the cap approves nothing', async () => {
  const run = await playTriad(
    {
      request: (turn) => turn.call === 1 && { artifact: 'docs/nowhere.md' },
      result: (turn) => ({ must_fix: turn.call !== 2, findings: [{ text: 'It crashes', blocking: true }] }),
    },
    { files: { 'enbanc.toml': '[triad]\nmax_fixes = 1\n' } },
  );
  expect(run.briefs('request')[1]).toContain('docs/nowhere.md does not exist');
  expect(run.briefs('result')[1]).toContain('must_fix: is false, yet a finding is a must-fix');
  expect(run.briefs('fix')).toHaveLength(1);
  expect(run.asked()).toEqual(['escalation']);

  await run.answer('fix-again', 'Try the parser');
  expect(run.asked()).toEqual(['escalation']);
  expect(run.briefs('fix')[1]).toContain('The operator says: Try the parser');
  expect((await run.answer('reject')).outcome).toBe('rejected');
  expect(run.jobs()).not.toContain('close');
});

test('a red check and an override each send passed work back, and work closed by an override says so', async () => {
  const run = await startTriad(
    { result: (turn) => ({ must_fix: turn.iteration === 3 }) },
    { checks: ['! grep -qx "iteration 1" src/work.txt'] },
  );
  const { waiting_gate } = await run.steer({ name: 'break', mode: 'gate' });
  expect(waiting_gate).toMatchObject({ passed: false, reason: 'checks_failed' });
  await run.steer({ name: 'continue' });
  await run.steer({ name: 'override', passed: false, reason: 'Name it better' });
  await run.steer({ name: 'override', passed: true, reason: 'Good enough' });

  expect((await run.answer('finish')).outcome).toBe('overridden');
  expect(run.briefs('fix')[0]).toContain('which counts as a must-fix');
  expect(run.briefs('fix')[1]).toContain('The operator says: Name it better');
  expect(run.briefs('close')).toEqual([expect.stringContaining('Good enough')]);
});

test('a reviewer that fixes the work is asked about, and what changes in closing is reviewed before any commit', async () => {
  const run = await playTriad({
    verify: (turn) => turn.call === 1 && turn.write('src/work.txt', 'fixed by the reviewer\n'),
    close: (turn) => turn.iteration === 1 && turn.write('src/work.txt', 'slipped in\n'),
    result: (turn) => ({ must_fix: turn.read('src/work.txt') === 'slipped in\n' }),
  });
  expect(run.asked()).toEqual(['stray-write']);
  await run.answer('undo');
  expect(run.asked()).toEqual(['stray-write']);
  await run.answer('keep');

  expect(run.jobs()).toEqual([
    ...['request', 'verify', 'verify', 'result', 'close'],
    ...['verify', 'result', 'fix', 'verify', 'result', 'close'],
  ]);
  expect(run.subjects()).toEqual(['Start', 'Work of iteration 3', PLAN_COMMIT]);
  expect(run.sh('git show HEAD:src/work.txt')).toBe('fixed in iteration 3');
});

test('files that change after the gate a second time are a question', async () => {
  const run = await playTriad({ close: (turn) => turn.iteration < 3 && turn.write('log', `${turn.call}\n`) });
  await run.answer('keep');
  await run.answer('keep');
  expect(run.asked()).toEqual(['unsettled']);
  await run.answer('retry');
  expect((await run.answer('finish')).outcome).toBe('accepted');
});

test('in Rust the reviewer may add a test module, and is asked about the code beside it', async () => {
  const run = await playTriad(
    {
      verify: (turn) => {
        const code = turn.call === 1 ? 'fn mended() {}\n' : turn.read('src/lib.rs');
        turn.write('src/lib.rs', `${code}\n#[cfg(test)]\nmod tests {\n    fn probe() {\n    }\n}\n`);
      },
      close: (turn) => turn.write('NEWS', 'Unreviewed\n'),
    },
    { files: { 'src/lib.rs': 'fn broken() {}\n' } },
  );
  for (const path of ['src/lib.rs', 'NEWS']) {
    expect(run.status().questions).toMatchObject([{ kind: 'stray-write', detail: path }]);
    await run.answer('undo');
  }
  expect(run.jobs()).toEqual(['request', 'verify', 'result', 'verify', 'result', 'close']);
  expect(run.sh('git show HEAD:src/lib.rs')).toMatch(/^fn broken[\s\S]*fn probe/);
  expect(run.status().questions[0].detail).toContain('No next task is written down');
});

test('a commit of someone else’s above a snapshot is rewritten only when the operator says so', async () => {
  const run = await playTriad({
    result: (turn) => ({ must_fix: turn.iteration === 1 }),
    fix: (turn) =>
      void turn.sh('git -c user.name=Me -c user.email=me@example.com commit -qam "WIP: snapshots"'),
  });
  expect(run.asked()).toEqual(['buried-snapshot']);
  expect(run.subjects()[1]).toMatch(/^wip:/);
  await run.answer('fold');
  expect(run.subjects()).toEqual(['Start', 'WIP: snapshots', PLAN_COMMIT]);
  expect(run.sh('git log -1 --format=%an HEAD~1')).toBe('Me');
});

test('a commit that a hook refuses goes back to the worker, and both commits may have one subject', async () => {
  const run = await startTriad({ close: () => ({ commit_message: PLAN_COMMIT }) });
  run.write('.git/hooks/pre-commit', '#!/bin/sh\n! grep -x "iteration 1" src/work.txt\n');
  chmodSync(join(run.dir, '.git/hooks/pre-commit'), 0o755);
  await run.play();

  expect(run.briefs('fix')).toEqual([expect.stringContaining('which counts as a must-fix')]);
  expect(run.subjects()).toEqual(['Start', PLAN_COMMIT, PLAN_COMMIT]);
  expect((await run.answer('finish')).outcome).toBe('accepted');
});

test('a rewind takes a cycle’s commits back, and the cycle is closed again from that gate', async () => {
  const run = await playTriad({ result: (turn) => ({ must_fix: turn.iteration === 1 }) });
  await run.steer({ name: 'rewind', iteration: 1 });
  expect(run.subjects()).toEqual(['Start', expect.stringMatching(/^wip: review snapshot/)]);
  expect(run.read('src/work.txt')).toBe('iteration 1\n');

  await run.steer({ name: 'continue' });
  expect((await run.answer('finish')).outcome).toBe('accepted');
  expect(run.subjects()).toEqual(['Start', 'Work of iteration 3', PLAN_COMMIT]);
});

test('after a rewind there is no rollback to the snapshot of an abandoned round', async () => {
  const run = await playTriad({ result: () => ({ must_fix: true }) }, { maxIterations: 2 });
  await run.command({ name: 'rewind', iteration: 1 });
  await expect(run.command({ name: 'act', action: 'rollback' })).rejects.toThrow('No review snapshot');
});

test('the board has the findings by review, and a worker that changes nothing holds the gate once', async () => {
  const findings = [
    { class: 'must-fix', text: 'It drops the last line', file: 'src/work.txt', line: 1 },
    { class: 'before-release', text: 'The manual is silent' },
  ];
  const run = await playTriad(
    {
      request: (turn) => turn.write('src/work.txt', 'work\n'),
      fix: (turn) => turn.write('src/work.txt', 'work\n'),
      result: ({ iteration }) => ({ must_fix: true, findings: findings.slice(0, iteration) }),
    },
    { attached: true },
  );
  const { board } = run.status();
  expect(tableIn(board, 'Raised')).toEqual([
    'bad It drops the last line must must',
    'warning The manual is silent - later',
  ]);
  expect(tableIn(board, 'Disagreements')[0]).toBe(
    'warning c1.2: worker changed no file, and reviewer refuses again',
  );
  expect(tableIn(board, 'Steps').slice(3, 5)).toEqual(['bad result reviewer', 'busy gate Enbanc']);

  await run.steer({ name: 'continue' });
  const holds = run.events().flatMap(({ type, hold }) => (type === 'gate.reached' ? [hold] : []));
  expect(holds).toEqual([null, 'dissent', null]);
  expect(run.asked()).toEqual(['escalation']);
});
