import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { approve, object, playRun, writing } from '../support/kit.ts';
import { faultOf, judge, PASS, protocol } from './protocols.ts';

const agents = { coder: writing('a.txt'), critic: approve };

async function tryApart(run, name, how?) {
  const fork = await run.fork(name, how);
  await fork.turn('coder', fork.task);
  const candidate = await fork.candidate();
  await fork.review('critic', candidate, 'Judge it.');
  return { fork, candidate, gate: await fork.gate(candidate, PASS) };
}

test('a fork has its own task, folder, panes and checks, and leaves the checkout alone', async () => {
  const apart = protocol(async (run) => {
    const { candidate } = await tryApart(run, 'side', { task: 'The side task' });
    await run.warn(`green: ${candidate.green}`);
  });
  const run = await playRun(apart, { agents, checks: ['test -e a.txt'] });
  expect(run.turns.map(({ seat }) => seat)).toEqual(['coder-side', 'critic-side']);
  expect(run.turns[1].brief).toContain('The side task');
  expect(run.status().warnings).toContain('green: true');
  expect(run.sh('git status --porcelain; git branch --format="%(refname:short)"')).toBe('main');
  expect(existsSync(run.turns[0].cwd)).toBe(false);
});

test.each([
  ['a red check', { agents, checks: ['test ! -e a.txt'] }, 'checks_failed'],
  ['a blocker', { agents: { ...agents, critic: () => object('It is wrong.') } }, 'outvoted_finding'],
])('a fork’s gate fails on %s, and asks nobody', async (_, options, reason) => {
  const apart = protocol(async (run) => run.warn((await tryApart(run, 'side')).gate.decision.reason));
  expect((await playRun(apart, options)).status()).toMatchObject({
    outcome: 'rejected',
    warnings: expect.arrayContaining([reason]),
  });
});

test.each([
  [0, 'outvoted'],
  [1, 'outvoted'],
  [2, undefined],
])(
  'a fork’s blocker holds the gate only once it is adopted, also if a rival has the same (%s)',
  async (chosen, kind) => {
    const rivals = protocol(async (run) => {
      const tries = [await tryApart(run, 'a'), await tryApart(run, 'b'), await tryApart(run, 'c')];
      await run.adopt(tries[chosen].candidate);
      return run.gate(await run.candidate(), PASS);
    });
    const critic = ({ seat }) => (seat === 'critic-c' ? approve() : object('It loses data.', 'a.txt'));
    const status = (await playRun(rivals, { agents: { ...agents, critic } })).status();
    expect(status.questions[0]?.kind).toBe(kind);
    if (!kind) expect(status).toMatchObject({ outcome: 'accepted', findings: [] });
  },
);

test('a conflict in adopting changes nothing', async () => {
  const both = protocol(async (run) => {
    const tries = await Promise.all([tryApart(run, 'a'), tryApart(run, 'b')]);
    for (const { candidate } of tries) await run.warn(`conflicts: ${(await run.adopt(candidate)).conflicts}`);
  });
  const run = await playRun(both, { agents });
  expect(run.status().warnings).toContain('conflicts: a.txt');
  expect(run.read('a.txt')).toMatch(/^coder-a \d\n$/);
});

test('a write outside `mayWrite` in a fork is put to the operator, and can be undone there', async () => {
  const limited = protocol(async (run) => {
    const fork = await run.fork('side');
    await fork.turn('coder', 'Write.', { mayWrite: ['src'] });
    await run.warn(`empty: ${(await fork.candidate()).empty}`);
  });
  const run = await playRun(limited, { agents });
  expect(run.status().questions).toMatchObject([{ kind: 'stray-write', role: 'coder-side' }]);
  expect((await run.answer('undo')).warnings).toContain('empty: true');
});

test('a review that is given again takes back nothing of a fork that was open before it', async () => {
  const beside = protocol(async (run) => {
    const fork = await run.fork('side');
    await run.turn('coder', 'Write.');
    const candidate = await run.candidate();
    await run.review('critic', candidate, 'Judge it.');
    await fork.turn('coder', 'Write apart.');
    await run.ask('Go on?', { yes: 'Yes' });
    return run.gate(candidate, PASS);
  });
  const run = await playRun(beside, { agents });
  run.write('a.txt', 'mended by hand\n');
  await run.answer('yes');
  expect((await run.answer('yes')).outcome).toBe('accepted');
  expect(run.turns.map(({ seat }) => seat)).toEqual(['coder', 'critic', 'coder-side', 'critic']);
});

test('a called protocol judges all that has not passed, also what its caller wrote', async () => {
  const callee = protocol(judge, { name: 'callee' });
  const caller = protocol(
    async (run) => {
      await run.turn('coder', 'Write.');
      await run.call('callee');
      await run.turn('coder', 'Write.');
      return run.call('callee', { task: 'The second task' });
    },
    { calls: ['callee'] },
  );
  const coder = (turn) => writing(`${turn.call}.txt`)(turn);
  const run = await playRun(caller, { agents: { ...agents, coder }, calls: [callee] });
  const [first, second] = run.turns.filter(({ role }) => role === 'critic').map(({ brief }) => brief);
  expect(faultOf(run)).toBeNull();
  expect(run.status().outcome).toBe('accepted');
  expect(first).toContain('1.txt');
  expect(second).toMatch(/The second task.*2\.txt/s);
  expect(second).not.toContain('1.txt');
});
