import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { approve, playRun, startRun, writing } from '../support/kit.ts';
import { judge, protocol } from './protocols.ts';

const agents = { coder: (turn) => writing(`${turn.call}.txt`)(turn), critic: approve };

/** Two rounds that each pass, and commit. */
const committing = protocol(
  async (run) => {
    let gate = null;
    for (const name of ['first', 'second']) {
      const round = await run.round({ name, short: name });
      await round.turn('coder', 'Write.');
      await round.step('log', ({ root }) => writeFileSync(`${root}/log.md`, name));
      gate = await judge(round);
      if (!gate.passed) return;
      await round.step('commit', (world) =>
        world.commit({ gate, message: name, includes: (path) => path !== 'log.md' }),
      );
      await round.write({ [`${name}.done`]: '' });
    }
    return gate;
  },
  { commits: 'It commits.', files: ['log.md', '*.done'] },
);
const files = { '.gitignore': '*.done\n' };
const subjects = (run) => run.sh('git log --format=%s').split('\n');

test('a rewind takes back the branch, the index, the files and the protocol’s own, and the run commits afresh', async () => {
  const run = await playRun(committing, { agents, files });
  const tip = run.sh('git rev-parse --short=12 HEAD');

  expect(await run.command({ name: 'rewind', iteration: 1 })).toContain(`The branch was at ${tip}`);
  expect(subjects(run)).toEqual(['Start']);
  expect(run.sh('git status --porcelain --ignored')).toBe('?? 1.txt\n?? log.md');
  expect(run.read('log.md')).toBe('first');

  await run.command({ name: 'continue' });
  expect((await run.play()).outcome).toBe('accepted');
  expect(subjects(run)).toEqual(['second', 'first', 'Start']);
  expect(run.sh('git ls-files "*.txt"')).toBe('1.txt\n3.txt');
});

test.each([
  ['a commit of the user’s', 'git commit --quiet --allow-empty --message Mine', /did not make: \w{8} "Mine"/],
  [
    'a push',
    'git init -q --bare ../far && git remote add far ../far && git push -q far main',
    /far\/main has too/,
  ],
  ['a tag', 'git tag v1 HEAD~', /v1 has too/],
  ['a change of branch', 'git switch --quiet --create other', /git switch main/],
])('a rewind is refused after %s, and changes nothing', async (_, line, message) => {
  const run = await playRun(committing, { agents, files });
  run.sh(line);
  const before = run.sh('git rev-parse HEAD; git status --porcelain');

  await expect(run.command({ name: 'rewind', iteration: 1, force: true })).rejects.toThrow(message);
  expect(run.sh('git rev-parse HEAD; git status --porcelain')).toBe(before);
  expect(run.status().outcome).toBe('accepted');
});

test('a rewind closes the forks that it goes back past, and keeps their work', async () => {
  const forking = protocol(async (run) => {
    await run.turn('coder', 'Write.');
    await judge(run);
    await (await run.fork('later')).turn('coder', 'Write apart.');
    await run.ask('Go on?', { yes: 'Yes' });
  });
  const run = await startRun(forking, { agents });
  await run.play();
  await run.command({ name: 'rewind', iteration: 1 });

  expect(existsSync(run.turns.at(-1).cwd)).toBe(false);
  expect(run.status().roles.map(({ role }) => role)).toEqual(['coder', 'critic']);
  expect(run.status().warnings.join()).toMatch(/closed later-\w+\. To get a file of it: enbanc restore/);
});
