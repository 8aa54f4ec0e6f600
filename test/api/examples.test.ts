import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approve, object, playRun, startRun, TRIBUNAL, writing } from '../support/kit.ts';

/** Each example as a user would have it, so that it goes through the loader. */
const FILES = Object.fromEntries(
  readdirSync('examples')
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [`.enbanc/protocols/${name}`, readFileSync(`examples/${name}`, 'utf8')]),
);

describe('tests-first', () => {
  const agents = { tester: writing('test/a.txt'), coder: writing('src/a.txt'), critic: approve };
  const options = { files: FILES, agents, checks: ['test ! -e test/a.txt || test -e src/a.txt'] };

  test('has the tests written, then the code, and gives the coder what the critics found', async () => {
    const critic = (turn) =>
      turn.seat === 'critic-2' && turn.iteration === 1 ? object('Zero is missed.', 'src/a.txt') : approve();
    const run = await playRun('tests-first', { ...options, agents: { ...agents, critic } });
    expect(run.status()).toMatchObject({ outcome: 'accepted', iteration: 2, max_iterations: 3 });
    expect(run.status().roles.map(({ role }) => role)).toEqual(['tester', 'coder', 'critic', 'critic-2']);
    expect(run.turns.map(({ role }) => role).join(' ')).toBe(
      'tester coder critic critic coder critic critic',
    );
    expect(run.turns[4].brief).toContain('Zero is missed.');
  });

  test('asks when the new tests pass already', async () => {
    const run = await playRun('tests-first', { ...options, checks: ['true'] });
    expect(run.status().questions).toMatchObject([{ choices: ['yes', 'stop'] }]);
    expect((await run.answer('yes')).outcome).toBe('accepted');
  });

  test('pays no critic for a red check, and is rejected after three rounds', async () => {
    const run = await playRun('tests-first', { ...options, checks: ['test ! -e test/a.txt'] });
    expect(run.status()).toMatchObject({ outcome: 'rejected', iteration: 3 });
    expect(run.turns.map(({ role }) => role)).not.toContain('critic');
    expect(run.turns.at(-1).brief).toContain('`test ! -e test/a.txt` failed');
  });

  test('takes its option from the config, and from a flag before that', async () => {
    const files = { ...FILES, 'enbanc.toml': '[tests-first]\ntests = "spec"\n' };
    const configured = await playRun('tests-first', { ...options, files });
    expect(configured.status().questions).toMatchObject([{ kind: 'stray-write', role: 'tester' }]);
    const flagged = await playRun('tests-first', { ...options, files, flags: { tests: 'test' } });
    expect(flagged.status().outcome).toBe('accepted');
  });

  test('hears a second opinion, a waiver and a send-back', async () => {
    const critic = ({ seat, iteration }) =>
      seat === 'critic-3' && iteration === 1 ? object('It is slow.') : approve();
    const run = await startRun('tests-first', { ...options, agents: { ...agents, review: critic, critic } });
    await run.command({ name: 'break', mode: 'gate' });
    await run.play();
    await run.command({ name: 'second-opinion' });
    expect((await run.play()).waiting_gate.explanation).toBe('not approved by critic-3');
    await run.command({ name: 'waive', id: run.status().findings[0].id, reason: 'It is fast enough' });
    expect((await run.play()).waiting_gate.passed).toBe(true);
    await run.command({ name: 'override', passed: false, reason: 'Name it better' });
    await run.play();
    expect(run.turns.findLast(({ role }) => role === 'coder').brief).toContain('Name it better');
  });
});

test('review-only judges a branch with its uncommitted work, and has no author', async () => {
  const first = await startRun('rivals', { files: FILES, agents: {} });
  first.sh('git switch -qc topic && echo a > a.txt && git add . && git commit -qm A && echo b > b.txt');
  const reviewer = ({ seat }) => (seat === 'reviewer' ? object('It is wrong.', 'a.txt') : approve());
  const run = await playRun('review-only', { dir: first.dir, agents: { reviewer } });
  expect(run.status()).toMatchObject({ outcome: 'rejected', findings: [{ file: 'a.txt' }] });
  expect(run.turns[0].brief).toMatch(/a\.txt \(added.*b\.txt \(added/s);
});

test('review-only never passes an empty change', async () => {
  await expect(playRun('review-only', { files: FILES, agents: {} })).rejects.toThrow('nothing to review');
});

test('rivals delivers the try with the best score', async () => {
  const judge = ({ seat }) => ({ ...approve(), score: seat === 'judge-try-2' ? 0.9 : 0.6 });
  const run = await playRun('rivals', {
    files: FILES,
    flags: { tries: 3 },
    agents: { author: writing('a.txt'), judge },
  });
  expect(run.status().outcome).toBe('accepted');
  expect(run.read('a.txt')).toMatch(/^author-try-2 /);
});

test('checklist has Tribunal judge each item by itself, and commits each', async () => {
  const work = (turn) => writing(`${turn.call}.txt`)(turn);
  const task = '- [x] Done\n- [ ] Add one\n- [ ] Add two\n';
  const run = await playRun('checklist', { files: FILES, task, agents: { ...TRIBUNAL, work } });
  expect(run.status().outcome).toBe('accepted');
  expect(run.sh('git log -2 --format=%s --name-only').split(/\n+/)).toEqual([
    'Add two',
    '2.txt',
    'Add one',
    '1.txt',
  ]);
  const { brief } = run.turns.findLast(({ job }) => job === 'judge');
  expect(brief).toMatch(/Add two.*2\.txt/s);
  expect(brief).not.toMatch(/Add one|1\.txt/);
});
