import { expect, test } from 'vitest';
import { startRun, TRIBUNAL } from '../support/kit.ts';

const COMMENT = { name: 'comment', file: 'work.txt', line: 1, text: 'Say why.' };

/** A Tribunal that would have passed its first gate, and whose operator has commented there and sent it back. */
async function commented(rule) {
  const judge = (turn) => ({
    ...TRIBUNAL.judge(),
    rulings: turn.findings.flatMap(({ id }) => rule(id, turn)),
  });
  const run = await startRun('tribunal', { agents: { ...TRIBUNAL, judge } });
  await run.command({ name: 'hold-next-gate' });
  await run.play();
  await run.command(COMMENT);
  await run.command({ name: 'continue' });
  expect((await run.play()).questions).toMatchObject([
    { kind: 'outvoted', detail: 'operator: [c-1] work.txt:1 Say why.' },
  ]);
  return { run, status: await run.answer('send-back') };
}

test('a comment holds the gate, reaches the author with its place, and is closed by the judges’ rulings', async () => {
  const { run, status } = await commented((id) => ({ id, stands: false }));
  expect(run.turns.filter(({ role }) => role === 'actor')[1].brief).toContain('[c-1] work.txt:1 Say why.');
  expect(status).toMatchObject({
    outcome: 'accepted',
    findings: [{ id: 'c-1', status: 'fixed', raised_by: ['operator'], file: 'work.txt', line: 1 }],
  });
});

test('silence closes no comment, although its file has changed', async () => {
  const { status } = await commented((id, { role }) => (role === 'standard' ? { id, stands: false } : []));
  expect(status).toMatchObject({ outcome: null, questions: [{ kind: 'outvoted' }] });
});

test('a comment that one judge upholds sends the work back without a question', async () => {
  const { status } = await commented((id, { role, iteration }) => ({
    id,
    stands: role === 'standard' && iteration === 2,
  }));
  expect(status.gates.map(({ reason }) => reason)).toEqual(['outvoted_finding', 'upheld_finding', null]);
});

test('a comment that comes while one judge is at work is not closed by the others', async () => {
  const judge = async (turn) => {
    if (turn.role === 'standard' && turn.call === 1) await run.command(COMMENT);
    if (turn.role !== 'standard' && turn.call === 1) {
      await expect.poll(() => run.status().findings.length).toBe(1);
      turn.fail();
    }
    return { ...TRIBUNAL.judge(), rulings: turn.findings.map(({ id }) => ({ id, stands: false })) };
  };
  const run = await startRun('tribunal', { agents: { ...TRIBUNAL, judge } });
  expect(await run.play()).toMatchObject({ outcome: null, questions: [{ kind: 'outvoted' }] });
  expect(run.turns.some(({ findings }) => findings.length === 1)).toBe(true);
});
