import { readdirSync } from 'node:fs';
import { unanimous } from 'enbanc';
import { expect, test } from 'vitest';
import { approve } from '../../support/kit.ts';
import { ASSESSMENT, DESIGN, RULING } from '../trident/replies.ts';
import { ownFile, startQueue, TWO } from './support.ts';

const own = (play) => ({
  api: 1,
  name: 'own',
  summary: 'x',
  roles: { coder: { can: 'write' }, critic: { can: 'read', judges: true } },
  play,
});

test.each([
  ['retry', 'passed'],
  ['give-up', 'failed'],
])('an error in a user’s protocol stops one task, until the answer %s', async (choice, state) => {
  let isBroken = true;
  const protocol = own(async (task) => {
    await task.turn('coder', task.task);
    await task.step('look', () => {
      if (isBroken && task.task.includes('First')) throw new Error('No disk.');
    });
    const candidate = await task.candidate();
    await task.review('critic', candidate, 'Judge it.');
    return task.gate(candidate, { passed: true, explanation: 'fine' });
  });
  const run = await startQueue(TWO, {
    calls: [protocol],
    fromVerb: { protocol: 'own' },
    agents: { critic: approve },
  });
  expect((await run.play()).questions).toMatchObject([
    { task: 'T1', kind: 'task-error', text: expect.stringContaining('No disk.') },
  ]);
  isBroken = false;
  await run.answer(choice);
  expect(run.states()).toEqual({ T1: state, T2: 'passed' });
  expect(run.briefs('coder', 'T1')).toHaveLength(1);
});

test('a task’s number is not taken for that of a seat', async () => {
  const protocol = {
    ...own(async (task) => {
      await task.turn('coder', task.task);
      const candidate = await task.candidate();
      return task.gate(candidate, unanimous(await task.review('critic', candidate, 'Judge it.')));
    }),
    roles: { coder: { can: 'write' }, critic: { can: 'read', judges: true, count: 2 } },
  };
  const run = await startQueue('- [ ] First\n- [ ] Second\n', {
    calls: [protocol],
    fromVerb: { protocol: 'own' },
    agents: { critic: approve },
  });
  expect((await run.play()).outcome).toBe('accepted');
  expect(run.briefs('critic', '2')).toHaveLength(2);
});

test('a protocol cannot have work merged that did not pass', async () => {
  const protocol = own(async (task) => {
    await task.turn('coder', task.task);
    return {
      ...(await task.gate(await task.candidate(), { passed: true, explanation: 'fine' })),
      passed: true,
    };
  });
  const run = await startQueue('- [ ] T1 First\n', {
    calls: [protocol],
    fromVerb: { protocol: 'own' },
    checks: ['test ! -e T1.txt'],
  });
  expect((await run.play()).questions).toMatchObject([
    { kind: 'task-error', text: expect.stringContaining('must have passed') },
  ]);
  expect(run.subjects()).toEqual([]);
});

test('each task gets a design and a loop of its own from Trident, whose records stay off the branch', async () => {
  const review = ({ role }) => (role === 'arbiter' ? RULING : ASSESSMENT);
  const cited = (turn) => ({ ...review(turn), citations: [{ file: 'tasks.md', line: 1 }] });
  const agents = { design: () => DESIGN, implement: ownFile, 'review-design': cited, 'review-code': cited };
  const run = await startQueue(TWO, { agents, parallel: 2, fromVerb: { protocol: 'trident' } });
  expect(await run.play()).toMatchObject({ outcome: 'accepted', questions: [] });
  expect(run.briefs('generator', 'T2')).toEqual([expect.stringContaining('Second'), expect.any(String)]);
  expect(run.briefs('generator', 'T2')[0]).not.toContain('First');
  expect([run.filesOf('T1'), run.filesOf('T2')]).toEqual([
    ['T1.txt', 'tasks.md'],
    ['T2.txt', 'tasks.md'],
  ]);
  expect(
    readdirSync(`${run.status().dir}/.trident`).filter((name) => /^(first|second)-/.test(name)),
  ).toHaveLength(2);
});

test.each(['trio', 'triad', 'triforge', 'review', 'queue', 'best-of'])(
  '%s is refused as the protocol of a task',
  async (protocol) => {
    await expect(startQueue(TWO, { fromVerb: { protocol } })).rejects.toThrow(
      new RegExp(`${protocol}.*(many tasks|a run of its own)`),
    );
  },
);
