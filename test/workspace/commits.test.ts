import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { subjectLine } from '../../src/workspace/commits/message.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { shell } from './fixtures.ts';
import { openRun } from './open-run.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
const WORK = { message: 'Work' };

/** A builder's work, as the snapshots of its worktree before and after. */
async function buildApart(run, files) {
  const worktree = await run.workspace.worktrees.open('side', new AbortController().signal);
  openFolder(worktree.root).write(files);
  const commit = await run.workspace.worktrees.collect(worktree);
  return { base: worktree.startCommit, commit, message: 'Land it' };
}

function addHook(repository, name, script) {
  repository.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(repository.dir, '.git/hooks', name), 0o755);
}

/** Answers the question that a commit stops at, and returns it. */
async function answer(run, committing, choice, text = null) {
  const { question } = await committing.then(
    () => ({}),
    (error) => error,
  );
  run.log.record(
    { type: 'question.asked', id: 'q1', ...question },
    { type: 'question.answered', id: 'q1', choice, text },
  );
  return question;
}

describe('a commit', () => {
  test('takes the whole change, staged or not, and nothing of the operator’s', async () => {
    const repository = makeRepository({ 'a.txt': 'a', 'gone.txt': 'x', 'mine.txt': 'm', 'both.txt': LINES });
    repository.write({ 'mine.txt': 'staged', 'notes.txt': 'untracked', 'both.txt': `mine\n${LINES}` });
    repository.git('add', 'mine.txt');
    const run = await openRun(repository);
    repository.write({
      'a.txt': 'b',
      'new [1].txt': 'n',
      'gone.txt': null,
      'both.txt': `mine\n${LINES}work\n`,
    });

    await run.commits().commit(WORK);

    expect(repository.git('show', '--name-status', '--format=%s')).toBe(
      'Work\n\nM\ta.txt\nM\tboth.txt\nD\tgone.txt\nA\tnew [1].txt',
    );
    expect(repository.git('show', 'HEAD:both.txt')).toBe(`${LINES}work`);
    expect(repository.git('status', '--porcelain')).toBe(' M both.txt\nM  mine.txt\n?? notes.txt');
    expect(await run.commits().uncommitted()).toEqual({
      work: [],
      operators: ['both.txt', 'mine.txt', 'notes.txt'],
    });
  });

  test('does not take back a change of the operator’s that they have committed since', async () => {
    const repository = makeRepository({ 'a.txt': LINES });
    repository.write({ 'a.txt': `mine\n${LINES}` });
    const run = await openRun(repository);
    repository.commit('Mine');
    repository.write({ 'a.txt': `mine\n${LINES}work\n` });
    await run.commits().commit(WORK);
    expect(repository.git('show', 'HEAD:a.txt')).toBe(`mine\n${LINES}work`);
  });

  test.each([
    ['take-along', 'a.txt\n.env'],
    ['leave-out', 'a.txt'],
  ])('asks about work inside a file of the operator’s, and %s commits %j', async (choice, committed) => {
    const repository = makeRepository({ 'a.txt': 'a' });
    repository.write({ '.env': 'KEY=mine\n' });
    const run = await openRun(repository);
    repository.write({ '.env': 'KEY=mine\nMORE=1\n', 'a.txt': 'b' });
    expect((await answer(run, run.commits().commit(WORK), choice)).text).toContain('.env');
    await run.commits().commit(WORK);
    expect(repository.git('show', '--name-only', '--format=').split('\n').sort()).toEqual(
      committed.split('\n').sort(),
    );
  });

  test('is found again by a second try, and a clean checkout gives none', async () => {
    const repository = makeRepository();
    const run = await openRun(repository);
    repository.write({ 'a.txt': 'a' });
    const first = await run.commits().commit(WORK);
    expect(await run.commits().commit({ message: 'More' })).toEqual({
      changed: [],
      commit: null,
      refusal: null,
    });
    repository.write({ 'a.txt': 'later' });

    expect(await run.commits().commit(WORK)).toEqual(first);
    expect(repository.git('log', '--format=%s')).toBe('Work');
  });

  test.each([
    ['Work\n\nEnbanc-Task: T1', 'Enbanc-Task Enbanc-Step'],
    ['fix: a subject is no trailer', 'Enbanc-Step'],
    ['Work\n\nNote: this is prose,\nover two lines.', 'Enbanc-Step'],
    ['Work\n\nEnbanc-Step: another', 'Enbanc-Step'],
  ])('of %j keeps its trailers where git reads them', async (message, keys) => {
    const repository = makeRepository({ 'a.txt': 'a' });
    const run = await openRun(repository);
    repository.write({ 'a.txt': 'b' });
    await run.commits().commit({ message });
    expect(repository.git('log', '-1', '--format=%(trailers:keyonly,separator=%x20)')).toBe(keys);
  });

  test('on an earlier parent folds in those since', async () => {
    const repository = makeRepository({ 'a.txt': 'a' });
    const parent = repository.git('rev-parse', 'HEAD');
    const run = await openRun(repository);
    repository.write({ 'b.txt': 'b' });
    repository.commit('wip');

    await run.commits().commit({ message: 'Whole', parent });

    expect(repository.git('log', '--format=%s')).toBe('Whole\nStart');
    expect(repository.git('ls-tree', '--name-only', 'HEAD')).toBe('a.txt\nb.txt');
  });

  test('has the new commit of a submodule, and keeps what a sparse checkout leaves out', async () => {
    const repository = makeRepository({ 'in/a': 'a', 'out/b': 'b' });
    repository.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      makeRepository({ x: '1' }).dir,
      'in/sub',
    );
    repository.commit('Add a library');
    repository.git('sparse-checkout', 'set', 'in');
    const run = await openRun(repository);
    const submodule = openFolder(join(repository.dir, 'in/sub'));
    submodule.write({ x: '2' });
    submodule.commit('Two');
    await run.commits().commit(WORK);
    expect(repository.git('show', '--name-status', '--format=')).toBe('M\tin/sub');
  });

  test.each([
    ['switch --create other', 'The checkout is on other, and the run commits on main.'],
    ['bisect start', 'A bisect is under way in the checkout, and a commit would fall into it.'],
  ])('waits for the operator after git %s', async (command, text) => {
    const repository = makeRepository({ 'a.txt': 'a' });
    const run = await openRun(repository);
    repository.git(...command.split(' '));
    repository.write({ 'a.txt': 'b' });
    await expect(run.commits().commit(WORK)).rejects.toThrow(text);
    expect(repository.git('log', '--all', '--format=%s')).toBe('Start');
  });
});

describe('the user’s hooks and signing', () => {
  async function changed(hooks) {
    const repository = makeRepository({ 'a.txt': 'a' });
    for (const [name, script] of Object.entries(hooks)) addHook(repository, name, script);
    const run = await openRun(repository, { settings: { checks: ['grep -q b a.txt'] } });
    repository.write({ 'a.txt': 'b' });
    return { repository, run };
  }

  test('refuse the files of a commit that stays, and have no say in an interim one', async () => {
    const { repository, run } = await changed({ 'pre-commit': 'git diff --cached --name-only; exit 1' });
    const { refusal } = await run.commits().commit(WORK);
    expect(refusal).toMatchObject({ command: 'the pre-commit hook', passed: false, output: 'a.txt' });
    await run.commits().commit({ ...WORK, isInterim: true });
    const parent = repository.git('rev-parse', 'HEAD^');
    expect((await run.commits().commit({ message: 'Whole', parent })).refusal).not.toBeNull();
    expect(repository.git('log', '--format=%s')).toBe('Work\nStart');
  });

  test('ask for another subject when they refuse that', async () => {
    const { repository, run } = await changed({
      'commit-msg': 'grep -q ^feat: "$1" || { echo Start with feat:; exit 1; }',
    });
    expect((await answer(run, run.commits().commit(WORK), 'subject', 'feat: work')).detail).toBe(
      'Start with feat:',
    );
    await run.commits().commit(WORK);
    expect(repository.git('log', '-1', '--format=%s')).toBe('feat: work');
  });

  test('sign the commit, and a key that fails is a question and no unsigned commit', async () => {
    const { repository, run } = await changed({});
    const key = join(makeFolder(), 'key');
    for (const setting of Object.entries({
      'commit.gpgSign': 'true',
      'gpg.format': 'ssh',
      'user.signingKey': key,
    })) {
      repository.git('config', ...setting);
    }
    expect((await answer(run, run.commits().commit(WORK), 'retry')).text).toContain('could not make or sign');
    expect(repository.git('log', '--format=%s')).toBe('Start');
    shell(repository.dir, `ssh-keygen -q -t ed25519 -N '' -f ${key}`);
    await run.commits().commit(WORK);
    expect(repository.git('cat-file', 'commit', 'HEAD')).toContain('BEGIN SSH SIGNATURE');
  });

  test.each([
    ['echo bb > a.txt; git add a.txt', null],
    ['grep -q bb a.txt || { echo bb > a.txt; exit 1; }', null],
    [
      'echo broken | tr b c > a.txt; git add a.txt',
      { passed: false, ending: expect.stringContaining('as the hooks left it') },
    ],
  ])('have the commit checked again after `%s`', async (script, red) => {
    const { run } = await changed({ 'pre-commit': script });
    const checks = [{ command: 'grep -q b a.txt', passed: true }];
    const candidate = { tree: await run.workspace.currentTree(), files: [], rewritten: [], checks };
    expect((await run.commits().commit(WORK)).commit).not.toBeNull();
    expect(await run.commits().changedSince(candidate)).toEqual([]);
    expect({ red: await run.commits().checkCommitted(candidate, WORK) }).toMatchObject({ red });
  });
});

test('a commit that needs the operator’s uncommitted work is checked without it, and they are asked', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  repository.write({ 'helper.txt': 'mine' });
  const run = await openRun(repository, { settings: { checks: ['cat helper.txt'] } });
  repository.write({ 'a.txt': 'b' });
  const candidate = { files: [], rewritten: [], checks: [{ command: 'cat helper.txt', passed: true }] };
  await run.commits().commit(WORK);
  expect((await answer(run, run.commits().checkCommitted(candidate, WORK), 'take-along')).text).toContain(
    'helper.txt',
  );
  expect(await run.commits().checkCommitted(candidate, WORK)).toBeNull();
  expect(repository.git('ls-tree', '--name-only', 'HEAD')).toBe('a.txt\nhelper.txt');
});

describe('a builder’s work', () => {
  test('merges with what has landed since and with uncommitted work, once, and commits none of that work', async () => {
    const repository = makeRepository({ 'a.txt': LINES, 'mine.txt': LINES });
    repository.write({ 'mine.txt': `mine\n${LINES}` });
    const run = await openRun(repository);
    const side = await buildApart(run, {
      'a.txt': LINES.replace('one', 'ONE'),
      'mine.txt': `mine\n${LINES}work\n`,
      'data.bin': Uint8Array.of(0, 1, 2),
      'ops/x': 'x',
    });
    repository.write({ 'a.txt': LINES.replace('seven', 'SEVEN') });
    repository.git('commit', '--message', 'Meanwhile', 'a.txt');
    const request = { ...side, includes: (path) => !path.startsWith('ops/') };

    const landed = await run.commits().land(request);

    expect(await run.commits().land(request)).toEqual(landed);
    expect(repository.git('log', '--format=%s')).toBe('Land it\nMeanwhile\nStart');
    expect(repository.read('a.txt')).toBe(LINES.replace('one', 'ONE').replace('seven', 'SEVEN'));
    expect(repository.read('data.bin')).toBe('\x00\x01\x02');
    expect(existsSync(join(repository.dir, 'ops'))).toBe(false);
    expect(repository.git('diff', 'HEAD', '--numstat')).toBe('1\t0\tmine.txt');
    expect(repository.git('log', '--all', '--patch')).not.toContain('+mine');
  });

  test('that was cut off between the files and the branch is finished', async () => {
    const repository = makeRepository({ 'a.txt': 'a' });
    const run = await openRun(repository);
    const side = await buildApart(run, { 'a.txt': 'b', 'b.txt': 'new' });
    await run.commits().land(side);
    repository.git('reset', 'HEAD~');

    await run.commits().land(side);

    expect(repository.git('log', '--format=%s')).toBe('Land it\nStart');
    expect(repository.git('status', '--porcelain')).toBe('');
  });

  test.each([
    ['a conflict', (repository) => repository.write({ 'a.txt': 'ours\n' }), { conflicts: ['a.txt'] }],
    [
      'an ignored file in the way',
      (repository) => repository.write({ '.git/info/exclude': 'b.txt', 'b.txt': 'mine' }),
      { conflicts: ['b.txt'] },
    ],
    [
      'a refusing hook',
      (repository) => addHook(repository, 'pre-commit', 'exit 1'),
      { refusal: { passed: false } },
    ],
  ])('changes nothing after %s', async (_, arrange, result) => {
    const repository = makeRepository({ 'a.txt': 'a\n' });
    const run = await openRun(repository);
    const side = await buildApart(run, { 'a.txt': 'theirs\n', 'b.txt': 'b' });
    arrange(repository);
    const before = shell(repository.dir, 'tail *; git log');
    expect(await run.commits().land(side)).toMatchObject({ commit: null, ...result });
    expect(shell(repository.dir, 'tail *; git log')).toBe(before);
  });
});

test.each([
  ['Add \x1b[31mretries\x1b[0m\b\nand more', 'Add retries'],
  [`${'word '.repeat(14)}straddling the limit`, 'word '.repeat(14).trim()],
  ['再試行を追加する'.repeat(10), '再試行を追加する'.repeat(9)],
])('the subject for %j is %j', (task, subject) => {
  expect(subjectLine(task)).toBe(subject);
});
