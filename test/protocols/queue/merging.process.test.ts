import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TRIBUNAL } from '../../support/kit.ts';
import { meeting, ownFile, refuse, startQueue, TWO, taskOf, until } from './support.ts';

test('a conflict goes back to its author with markers, which cannot stay, and ticks never conflict', async () => {
  const together = meeting(2);
  const work = async (turn) => {
    const [id, iteration] = [taskOf(turn), turn.env.ENBANC_ITERATION];
    turn.write('tasks.md', turn.read('tasks.md').replaceAll('[ ]', '[x]'));
    if (iteration === '1') {
      turn.write('list.txt', `${turn.read('list.txt')}${id}\n`);
      await together();
      if (id === 'T2') await until(() => run.states().T1).toBe('passed');
    }
    if (iteration === '3') turn.write('list.txt', turn.read('list.txt').replaceAll(/^[<=>]{7}.*\n/gm, ''));
    return 'Done.';
  };
  const run = await startQueue(`${TWO}- [ ] T3 Third (depends on T2)\n`, {
    files: { 'list.txt': 'start\n' },
    agents: { work },
    parallel: 2,
    fromVerb: { only: 't1,T2' },
  });
  expect((await run.play()).outcome).toBe('accepted');
  const [, second, third] = run.briefs('actor', 'T2');
  expect(second).toMatch(/conflict in these files:\s+- list.txt\n/);
  expect(third).toContain('conflict markers are left in list.txt');
  expect(run.onBranch('list.txt')).toBe('start\nT1\nT2');
  expect(run.onBranch('tasks.md')).toBe('- [x] T1 First\n- [x] T2 Second\n- [ ] T3 Third (depends on T2)');
  expect(run.briefs('standard', 'T1')[0]).not.toContain('+- [x]');
});

test.each([
  ['is mended', true, { T1: 'passed', T2: 'passed' }],
  ['stays', false, { T1: 'passed', T2: 'failed' }],
])(
  'a merge that is red goes back to its author, and is never committed (it %s)',
  async (_, mends, states) => {
    const together = meeting(2);
    const work = async (turn) => {
      if (turn.env.ENBANC_ITERATION !== '1') {
        if (mends) turn.sh('mv T2.txt T2.md');
        return 'Done.';
      }
      await together();
      if (taskOf(turn) === 'T2') await until(() => run.states().T1).toBe('passed');
      return ownFile(turn);
    };
    const checks = ['test ! -e T1.txt || test ! -e T2.txt || { echo they clash; false; }'];
    const run = await startQueue(TWO, { agents: { work }, parallel: 2, checks });
    await run.play();
    expect(run.states()).toEqual(states);
    expect(run.briefs('actor', 'T2')[1]).toContain('they clash');
    expect(run.sh(`git ls-tree --name-only ${run.status().branch}`)).not.toContain('T2.txt');
  },
);

test('a dependency that one task installs is there for its reviewers, its merge and the later tasks', async () => {
  const work = (turn) => {
    if (taskOf(turn) === 'T1') {
      turn.write('package.json', '{"dependencies": {"left": "1"}}\n');
      turn.write('node_modules/left/package.json', '{"name": "left"}\n');
    }
    return ownFile(turn);
  };
  const judge = (turn) =>
    existsSync(`${turn.cwd}/node_modules/left`) ? TRIBUNAL.judge() : refuse('It is not installed.');
  const run = await startQueue(TWO, {
    files: { '.gitignore': 'node_modules\n', 'package.json': '{}\n' },
    agents: { work, judge },
    checks: ['! grep -q left package.json || test -d node_modules/left'],
  });
  expect((await run.play()).tasks).toMatchObject([
    { iterations: 1, state: 'passed' },
    { iterations: 1, state: 'passed' },
  ]);
});

/** Two tasks that begin together, of which T2 merges last. `edits` are their first turns, and later ones do nothing. */
async function startRace(files, edits) {
  const together = meeting(2);
  const work = async (turn) => {
    if (turn.env.ENBANC_ITERATION === '1') {
      turn.sh(edits[taskOf(turn)]);
      await together();
      if (taskOf(turn) === 'T2') await until(() => run.states().T1).toBe('passed');
    }
    return 'Done.';
  };
  const run = await startQueue(TWO, { files, agents: { work }, parallel: 2 });
  return run;
}

test('a file that was judged is committed, though another task has since had git ignore it', async () => {
  const run = await startRace(
    {},
    { T1: 'echo data/ > .gitignore', T2: 'mkdir data; echo seed > "data/[a].json"' },
  );
  expect((await run.play()).outcome).toBe('accepted');
  expect(run.filesOf('T2')).toEqual(['data/[a].json', 'tasks.md']);
});

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const [RENAME, EDIT] = ['mv old.txt new.txt', 'sed -i s/five/5/ old.txt'];

test.each([
  ['first', { T1: RENAME, T2: EDIT }],
  ['last', { T1: EDIT, T2: RENAME }],
])('an edit follows the file that another task renames, if the rename merges %s', async (_, edits) => {
  const run = await startRace({ 'old.txt': LINES }, edits);
  expect((await run.play()).tasks).toMatchObject([{ state: 'passed' }, { state: 'passed', iterations: 1 }]);
  expect(run.sh(`git ls-tree --name-only ${run.status().branch}`)).toBe('new.txt\ntasks.md');
  expect(run.onBranch('new.txt')).toBe('one\ntwo\nthree\nfour\n5');
});

test('an author that does nothing about a file that another task has deleted does not bring it back', async () => {
  const run = await startRace({ 'old.txt': LINES }, { T1: 'rm old.txt', T2: EDIT });
  await run.play();
  expect(run.briefs('actor', 'T2')[2]).toContain('conflict markers are left in old.txt');
  expect(run.sh(`git ls-tree --name-only ${run.status().branch}`)).toBe('tasks.md');
});
