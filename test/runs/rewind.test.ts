import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';

const cast = {
  actor: (turn) => turn.write(`only-in-${turn.iteration}.txt`, String(turn.iteration)),
  judge: (turn) => turn.verdict(turn.iteration < 4 ? 0.5 : 0.9),
};

test('a finished run rewinds to an earlier gate, and goes on under numbers that are new', async () => {
  const project = makeProject({ cast });
  expect((await project.run()).exitCode).toBe(1);

  expect((await project.enbanc('rewind', '1')).exitCode).toBe(0);
  expect(project.read('work.txt')).toBe('iteration 1\n');
  expect(existsSync(join(project.dir, 'only-in-3.txt'))).toBe(false);
  expect(await project.status()).toMatchObject({
    state: 'paused',
    outcome: null,
    iteration: 1,
    gates: [],
    waiting_gate: { iteration: 1 },
  });

  await project.enbanc('continue');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.calls('actor').map(({ iteration }) => iteration)).toEqual([1, 2, 3, 4]);
  expect(project.calls('standard')).toHaveLength(4);
  expect((await project.status()).gates.map(({ iteration }) => iteration)).toEqual([1, 4]);

  const [, snapshot] = /\| 3 \(abandoned\) \| (\w+) \|.*fail 0\.50/.exec(
    (await project.enbanc('report')).stdout,
  );
  project.git('gc', '--quiet', '--prune=now');
  expect(project.inSnapshot(snapshot, 'only-in-3.txt')).toBe('3');
});

test('a run, a rewind and a clean leave the index, stash, HEAD and branches alone, and every byte recoverable', async () => {
  const project = makeProject({ cast, files: { 'staged.txt': 'old', 'unstaged.txt': 'old' } });
  project.write({ 'README.md': 'stashed' });
  project.git('stash');
  project.write({ 'staged.txt': 'staged' });
  project.git('add', 'staged.txt');
  project.write({ 'unstaged.txt': 'unstaged', 'untracked.txt': 'untracked' });
  const gitState = () =>
    ['ls-files --stage', 'stash list', 'symbolic-ref HEAD', 'branch -v'].map((args) =>
      project.git(...args.split(' ')),
    );
  const before = gitState();

  await project.run('--max-iterations', '2');
  project.write({ 'by-hand.txt': 'written after the run' });
  await project.enbanc('rewind', '1');
  await project.enbanc('override', 'pass', '--reason', 'the first was best');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect((await project.enbanc('clean', '--yes')).exitCode).toBe(0);
  project.git('gc', '--quiet', '--prune=now');

  expect(gitState()).toEqual(before);
  expect(['staged.txt', 'unstaged.txt', 'untracked.txt'].map(project.read)).toEqual([
    'staged',
    'unstaged',
    'untracked',
  ]);
  const [{ replaced }] = project.events('candidate.restored');
  expect(project.inSnapshot(replaced.commit, 'by-hand.txt')).toBe('written after the run');
  expect(project.inSnapshot(replaced.commit, 'only-in-2.txt')).toBe('2');
});

test('rewinding a live run ends its turn first, and keeps what that turn had written', async () => {
  const project = makeProject({
    cast: {
      ...cast,
      actor: async (turn) => {
        if (turn.iteration === 1) return;
        turn.write('half-done.txt', 'half');
        await turn.cue('never');
      },
    },
  });
  await project.run('--detach');
  await expect.poll(() => existsSync(join(project.dir, 'half-done.txt'))).toBe(true);

  await project.enbanc('rewind', '1');
  expect(isRunning(project.calls('actor')[1].pid)).toBe(false);
  expect(project.git('status', '--porcelain')).toBe('?? work.txt');
  expect(project.inSnapshot(project.events('candidate.restored')[0].replaced.commit, 'half-done.txt')).toBe(
    'half',
  );
  expect(await project.status()).toMatchObject({ state: 'paused', waiting_gate: { iteration: 1 } });
});

test('a rewind to nowhere, or into a checkout where another run works, changes nothing', async () => {
  const project = makeProject({
    cast: { actor: (turn) => (turn.call === 1 ? undefined : turn.cue('never')) },
  });
  await project.run();
  const { id } = await project.status();
  expect(await project.enbanc('rewind', '2')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Choose one of: 1'),
  });

  project.write({ 'work.txt': 'newer' });
  await project.run('--detach');
  expect(await project.enbanc('rewind', '1', '--run', id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is at work in'),
  });
  expect(project.read('work.txt')).toBe('newer');
});
