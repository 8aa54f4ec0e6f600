import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assessmentOf } from '../../../protocols/trio/rules/assessment.ts';
import { fold } from '../../../src/engine/state/fold/index.ts';
import { tableIn } from '../../support/board.ts';
import { pipelineFaults } from '../../support/pipeline.ts';
import { makeOpenLoop, makeTrio } from './kit.ts';

const criteria = (speed, size) =>
  `## Criteria results\n- speed: ${speed} — timed it\n- size: ${size} — measured it\n`;
const dissents = (project) => project.events('gate.reached').map(({ decision }) => decision.dissent);

test('the board has the criteria by iteration, and an approval over a red check is dissent that stops nobody', async () => {
  const verdicts = [
    ['ITERATE', criteria('FAIL', 'PASS')],
    ['ITERATE', criteria('PASS', 'FAIL')],
    ['SHIP', criteria('PASS', 'PASS')],
  ];
  const project = makeTrio({
    // A rewind takes back only the commits that Enbanc has made.
    build: ({ write, number }) =>
      write('work.txt', `iteration ${number}\n`) ?? 'COMMIT: slice(work): write it',
    review({ get, put, number }) {
      put('PLAN.md', `${get('PLAN.md').replace('planned', 'complete')}\nDraft ${number}\n`);
    },
    evaluate: ({ rule, number }) => rule(...verdicts[number - 1]),
  });
  await project.run({ attached: true, maxIterations: 3, checks: ['! grep -qs "iteration 3" work.txt'] });

  expect(dissents(project)).toEqual([false, false, true]);
  expect(project.events('gate.decided')).toHaveLength(3);
  const { board } = project.status();
  expect(tableIn(board, 'Verdicts')).toEqual([
    'idle author done done done',
    'bad checks green green red',
    'good evaluator fail fail pass',
  ]);
  expect(tableIn(board, 'Criteria')).toEqual(['good speed FAIL pass pass', 'good size pass FAIL pass']);
  expect(tableIn(board, 'Disagreements')).toEqual([
    'warning 3: evaluator approves, but ! grep -qs "iteration 3" work.txt is red',
    'idle 2: lead says done, evaluator refuses',
    'idle 2: passed in 1, and now fails: size',
  ]);

  const plan = () => fold(project.events()).documents.get('Plan');
  expect(plan()).toContain('Draft 3');
  const sightings = project.events('step.finished').filter(({ result }) => result?.seen);
  expect(sightings.filter(({ result }) => result.board).length).toBeLessThan(sightings.length / 3);
  await project.command({ name: 'rewind', iteration: 1 });
  await project.resume();
  expect(plan()).toContain('Draft 1');
  expect(tableIn(project.status().board, 'Criteria')).toEqual(['bad speed FAIL', 'good size pass']);
});

test('a verdict that changes on the same files holds the gate, and a second opinion joins the board', async () => {
  const project = makeTrio({
    repair: ({ log }) => log('repair', 'nothing is wrong') ?? 'Nothing is wrong.',
    evaluate: ({ rule, number }) => rule(number === 1 ? 'ITERATE scope=local:work.txt' : 'SHIP'),
    'second-opinion': () => ({
      passed: false,
      summary: 'No.',
      findings: [{ text: 'It is slow', blocking: true }],
    }),
  });
  await project.run({ attached: true });
  expect(project.events('gate.reached').at(-1)).toMatchObject({
    hold: 'dissent',
    decision: { explanation: expect.stringContaining('evaluator approves the files that it refused in 1') },
  });

  await project.command({ name: 'second-opinion' });
  await project.resume();
  expect(project.calls().filter(({ job }) => job === 'second-opinion')).toHaveLength(1);
  const { board } = project.status();
  expect(tableIn(board, 'Verdicts').slice(1)).toEqual(['good evaluator fail pass', 'bad evaluator-2 - fail']);
  expect(board.counts[0]).toMatchObject({ name: 'disagreements', value: 2 });
  expect(pipelineFaults(project.events())).toEqual([]);
});

test('in an open loop, each grade of a slice is a column', async () => {
  const project = makeOpenLoop(
    {
      'slice-eval': ({ slice, sha, call }) =>
        call === 1 ? `## slice ${slice} @${sha} — ITERATE\n- it is there: FAIL — it is empty` : undefined,
    },
    'one',
  );
  expect(await project.run({ attached: true })).toBe(0);

  const { board } = project.status();
  expect(tableIn(board, 'Verdicts')).toEqual([
    'idle of one one -',
    'idle author done done done',
    'good evaluator fail pass pass',
  ]);
  expect(tableIn(board, 'Criteria')).toEqual([
    'good it is there FAIL pass -',
    'good the file exists - - pass',
  ]);
  expect(pipelineFaults(project.events())).toEqual([]);
});

test('a plan that is a link to another file stays out of the journal', async () => {
  const project = makeOpenLoop({ 'lead-pass': () => 'Did nothing.' }, 'one');
  project.write({ 'private.md': `${project.mail('PLAN.md')}\nA private word\n` });
  project.git('add', 'private.md');
  project.git('commit', '--quiet', '--message', 'Private');
  rmSync(`${project.dir}/loop/PLAN.md`);
  symlinkSync('../private.md', `${project.dir}/loop/PLAN.md`);
  await project.run({ maxIterations: 1 });

  expect(project.calls('lead')).toHaveLength(1);
  expect(JSON.stringify(project.events())).not.toContain('A private word');
});

test.each([
  ['- reads seconds: PASS — it gives 45', 'reads seconds'],
  ['- PASS — reads seconds — it gives 45', 'reads seconds'],
  ['- **reads seconds** (FAIL): it throws', 'reads seconds'],
  ['| reads seconds | PASS | it gives 45 |', 'reads seconds'],
  ['- [x] reads seconds', 'reads seconds'],
  ['- ✅ reads seconds', 'reads seconds'],
  ['- rejects failed logins: pass', 'rejects failed logins'],
])('the criterion %j has the row %j', (line, name) => {
  const evaluation = { ruling: { word: 'ITERATE' }, text: `## Criteria results\n${line}\n` };
  expect(assessmentOf(evaluation, {}, []).items).toMatchObject([{ text: name }]);
});
