import { execSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';
import { KEY } from '../support/terminal.ts';

async function clean(project, ...flags) {
  const { runs } = await project.json('clean', '--yes', ...flags);
  return { removed: runs[0].removed.map(({ kind }) => kind), kept: runs[0].kept };
}

const shell = (project, command) => execSync(command, { cwd: project.stage, env: project.env }).toString();
const looks = (project, kept) =>
  kept.flatMap(({ look = [] }) => look.map((command) => shell(project, command))).join('');

async function finishedRun(options = {}, ...flags) {
  const project = makeProject(options);
  expect((await project.run(...flags)).exitCode).toBe(0);
  const { id, records, dir } = await project.status();
  return { project, id, records, work: openFolder(dir) };
}

async function mergedWorktreeRun(options = {}) {
  const run = await finishedRun(options, '--worktree');
  run.project.git('merge', `enbanc/${run.id}`);
  return run;
}

describe('clean', () => {
  test('only lists without a terminal, or with --dry-run, and removes a committed run with --yes', async () => {
    const { project, id, records } = await finishedRun();
    project.commit('Take the result');
    openFolder(join(project.home, 'copies', id)).write({ 'standard/big.txt': 'x'.repeat(2_000_000) });
    for (const flags of [[], ['--yes', '--dry-run']]) {
      const { stdout, exitCode } = await project.enbanc('clean', ...flags);
      expect(stdout).toMatch(/copies +\d\.\d MB.*snapshots.*records.*Nothing was removed/s);
      expect([exitCode, existsSync(records)]).toEqual([0, true]);
    }
    expect(await clean(project)).toEqual({ removed: ['copies', 'snapshots', 'records'], kept: [] });
    expect(project.git('for-each-ref', 'refs/enbanc')).toBe('');
    expect(await project.json('list')).toEqual([]);
  });

  test('asks in a terminal, where only a yes removes', async () => {
    const { project, records } = await finishedRun();
    project.commit('Take the result');
    for (const keys of [KEY.enter, KEY.ctrlC, `y${KEY.enter}`]) {
      expect(existsSync(records)).toBe(true);
      const terminal = project.open(['clean']);
      await terminal.sees('[y/N]');
      terminal.press(keys);
      await terminal.exited;
    }
    expect(existsSync(records)).toBe(false);
  });

  test('keeps a result that was discarded, until the printed command drops it', async () => {
    const { project } = await finishedRun();
    project.write({ 'work.txt': null });
    const { removed, kept } = await clean(project);
    expect(removed).toEqual([]);
    expect(looks(project, kept)).toContain('+iteration 1');
    shell(project, kept[0].drop);
    expect((await clean(project)).removed).toEqual(['records']);
  });

  test('after a run and a rewind leaves the user’s state as it was, and every byte recoverable', async () => {
    const project = makeProject({
      cast: { judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.3 : 0.9) },
    });
    project.write({ 'README.md': 'stashed\n' });
    project.git('stash');
    project.write({ 'README.md': 'staged\n' });
    project.git('add', 'README.md');
    project.write({ 'README.md': 'unstaged\n', 'work.txt': 'untracked\n' });
    const state = () => [
      readFileSync(join(project.dir, '.git/index')),
      project.read('.git/HEAD'),
      project.git('for-each-ref', 'refs/heads', 'refs/stash'),
    ];
    const before = state();
    await project.run();
    project.write({ 'notes.txt': 'by hand\n' });
    expect((await project.enbanc('rewind', '1')).exitCode).toBe(0);
    await project.enbanc('override', 'pass', '--reason', 'The first was better');
    expect((await project.enbanc('resume')).exitCode).toBe(0);

    const { kept } = await clean(project);
    expect(state()).toEqual(before);
    project.git('gc', '--prune=now');
    const recoverable = looks(project, kept);
    for (const text of ['unstaged', 'untracked', 'iteration 1', 'iteration 2', 'by hand']) {
      expect(recoverable).toContain(`+${text}`);
    }
  });

  test('leaves alone a live run, and what an interrupted or stopped one needs', async () => {
    const project = makeProject({ cast: { actor: (turn) => turn.cue('go') } });
    const host = project.run();
    await project.untilCalls('actor', 1);
    const untouched = (reason) => ({ removed: [], kept: [{ reason: expect.stringContaining(reason) }] });
    expect(await clean(project)).toMatchObject(untouched('live'));
    host.kill('SIGKILL');
    await host;
    expect(await clean(project)).toMatchObject(untouched('unfinished'));
    await project.enbanc('stop');
    expect(await clean(project)).toMatchObject(untouched('stopped'));
    project.cue('go');
    expect((await project.enbanc('resume')).exitCode).toBe(0);
  });

  test('keeps a run whose repository has moved, or whose journal is damaged', async () => {
    const { project, records } = await finishedRun();
    project.commit('Take the result');
    const cleanAll = () => project.enbancWith({ cwd: project.stage }, 'clean', '--all', '--yes');
    const elsewhere = join(makeFolder(), 'moved');
    renameSync(project.dir, elsewhere);
    expect((await cleanAll()).stdout).toContain('may only have been moved');
    renameSync(elsewhere, project.dir);
    appendFileSync(join(records, 'journal.jsonl'), 'damage\nmore damage\n');
    expect((await cleanAll()).stdout).toContain('could not be checked');
    expect(existsSync(records)).toBe(true);
  });

  test('reaches another project’s runs only with --all, and refuses inside a role', async () => {
    const { project, records } = await finishedRun();
    project.commit('Take the result');
    const cwd = makeRepository().dir;
    await project.enbancWith({ cwd }, 'clean', '--yes');
    const asRole = await project.enbancWith(
      { env: { ...project.env, ENBANC_ROLE: 'actor' } },
      'clean',
      '--yes',
    );
    expect([asRole.exitCode, existsSync(records)]).toEqual([2, true]);
    await project.enbancWith({ cwd }, 'clean', '--yes', '--all');
    expect(existsSync(records)).toBe(false);
  });

  test('removes a demo’s sample, unless someone has worked in it', async () => {
    const project = makeProject();
    await project.enbanc('demo');
    const sample = openFolder((await project.status()).dir);
    sample.write({ 'mine.txt': 'mine\n' });
    expect((await clean(project)).removed).toEqual([]);
    sample.write({ 'mine.txt': null });
    expect((await clean(project)).removed).toEqual(['sample', 'records']);
    expect(existsSync(sample.dir)).toBe(false);
  });
});

describe('a worktree', () => {
  test('stays until its result is merged, here by a squash', async () => {
    const { project, id, work } = await finishedRun({}, '--worktree');
    const { removed, kept } = await clean(project);
    expect(removed).toEqual([]);
    expect(looks(project, kept.slice(0, 1))).toContain('+iteration 1');

    project.git('merge', '--squash', `enbanc/${id}`);
    project.commit('Squash');
    expect((await clean(project)).removed).toEqual(['worktree', 'branch', 'snapshots', 'records']);
    expect(existsSync(work.dir)).toBe(false);
    expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
    expect(project.git('worktree', 'list')).not.toContain(id);
  });

  test('goes once its patch is committed, and the work that the patch replaced stays', async () => {
    const project = makeProject();
    project.write({ 'work.txt': 'my draft\n' });
    const { stdout } = await project.run('--worktree');
    shell(project, stdout.match(/cd \S+ && git .*/)[0]);
    expect((await clean(project)).removed).toEqual([]);
    project.commit('Take the result');
    const { removed, kept } = await clean(project);
    expect(removed).toEqual(['worktree', 'branch']);
    expect(looks(project, kept)).toContain('+my draft');
  });

  test('can be given up with the printed commands', async () => {
    const { project } = await finishedRun({}, '--worktree');
    for (const { drop } of (await clean(project)).kept) if (drop) shell(project, drop);
    expect(await clean(project)).toEqual({ removed: ['records'], kept: [] });
  });

  test('that was deleted by hand keeps its unmerged branch', async () => {
    const { project, id, work } = await finishedRun({}, '--worktree');
    work.write({ '.': null });
    expect((await clean(project)).removed).toEqual([]);
    project.git('merge', `enbanc/${id}`);
    expect((await clean(project)).removed).toContain('branch');
  });

  test.each([
    ['an untracked file', 'echo mine > mine.txt', 'uncommitted work: mine.txt'],
    [
      'an edit that the index hides',
      'git update-index --assume-unchanged work.txt; echo mine > work.txt',
      'work.txt',
    ],
    ['a file that is only staged', 'echo mine > mine.txt; git add mine.txt; rm mine.txt', 'mine.txt'],
    ['an edit to a copied, ignored file', 'echo mine > .env', 'no commit holds: .env'],
    ['a repository of its own', 'git init --quiet nested', 'nested/.git'],
    ['a lock', 'git worktree lock .', 'locked'],
    [
      'a commit on no branch',
      'git switch -qd; echo mine > work.txt; git -c user.name=A -c user.email=a@b commit -am Mine',
      'on no branch',
    ],
  ])('that is merged stays for %s', async (_, command, reason) => {
    const { project, id, work } = await mergedWorktreeRun({
      files: { '.gitignore': '.env\n' },
      config: { workspace: { copy: ['.env'] } },
    });
    shell(project, `cd ${work.dir}; ${command}`);
    const { removed, kept } = await clean(project);
    expect(removed).toEqual([]);
    expect(kept[0].reason).toContain(reason);
    expect(work.git('branch', '--list', `enbanc/${id}`)).toContain(id);
  });

  test('stays for a change inside a submodule, which its branch cannot hold', async () => {
    const project = makeProject({ cast: { actor: (turn) => turn.write('lib/lib.txt', 'changed\n') } });
    const library = makeRepository({ 'lib.txt': 'library\n' });
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');
    project.commit('Add a library');
    await project.run('--worktree');
    await project.enbanc('answer', 'allow');
    expect((await project.enbanc('resume')).exitCode).toBe(0);
    project.git('merge', `enbanc/${(await project.status()).id}`);
    expect((await clean(project)).kept[0].reason).toContain('no commit holds: lib/lib.txt');
    project.write({ 'lib/lib.txt': 'changed\n' });
    expect((await clean(project)).removed).toEqual(['worktree', 'branch']);
  });

  test('that gains a file while the question waits is kept after all', async () => {
    const { project, work, records } = await mergedWorktreeRun();
    const terminal = project.open(['clean']);
    await terminal.sees(/To remove:.*worktree.*\[y\/N\]/s);
    work.write({ 'late.txt': 'late\n' });
    terminal.press('y', KEY.enter);
    await terminal.sees(/Changed since it was listed.*late\.txt.*Nothing was removed/s);
    expect([work.read('late.txt'), existsSync(records)]).toEqual(['late\n', true]);
  });
});
