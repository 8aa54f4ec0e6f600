import { expect, test } from 'vitest';
import { dashboard } from '../../../protocols/trident/verbs/status.ts';
import { makeRepository } from '../../support/repository.ts';
import { HIGH, mustFix, refusal, scoring } from './replies.ts';
import { playOverridden, playTrident, startTrident } from './scripted.ts';

const times = (count, entry) => Array(count).fill(entry);
const concerns = (brief) => /## Why you are called\n\n(.*?)\n\n/s.exec(brief)[1].split('\n');

test('a design that passes the gate is ready only once the Arbiter agrees, and no code follows', async () => {
  const { course, outcome, briefs, file, reports } = await playTrident('new', {
    arbiter: [{ process_quality: 8 }],
  });

  expect({ course, outcome }).toEqual({ course: 'v1 GDA', outcome: 'accepted' });
  expect(concerns(briefs('arbiter')[0])).toEqual([expect.stringContaining('convergence')]);
  expect(file('generator.md')).toContain('- Status: ready');
  expect([file('tasks.md'), file('apply-log.md')]).toEqual([null, null]);
  expect(reports).toEqual([expect.stringMatching(/^# Convergence Report.*8\/10.*trident apply work/s)]);
});

test.each([
  ['one score of 8', scoring({ minimality: 8 }), 'low_score'],
  ['tens that would average out an 8', scoring({ correctness: 10, safety: 10, minimality: 8 }), 'low_score'],
  ['an approving word over a low score', { ...scoring({ safety: 8 }), verdict: 'READY' }, 'low_score'],
  ['an open must-fix', mustFix('crashes'), 'must_fix'],
  ['a rejecting word over passing scores', { verdict: 'ITERATE' }, 'refused'],
])('%s fails the gate, and with no trigger the Arbiter is not called', async (_, review, reason) => {
  const { course, gates } = await playTrident('new', { discriminator: [review] });

  expect(course).toBe('v1 GD, v2 GDA');
  expect(gates[0]).toMatchObject({ passed: false, reason });
});

test('a nice-to-have blocks nothing', async () => {
  const discriminator = [{ findings: [{ text: 'add docs', blocking: false }] }];
  expect((await playTrident('new', { discriminator })).course).toBe('v1 GDA');
});

test('a design that the Arbiter refuses goes back through the Discriminator, and shows as dissent', async () => {
  const { course, gates, briefs } = await playTrident('new', { arbiter: [refusal('misses the empty list')] });

  expect(course).toBe('v1 GDA, v2 GDA');
  expect(gates).toMatchObject([
    { reason: 'arbiter_refused', dissent: true },
    { passed: true, dissent: false },
  ]);
  expect(briefs('generator')[1]).toContain('misses the empty list');
});

test('two high reviews in a row raise leniency, in the same call as convergence', async () => {
  const { briefs } = await playTrident('new', { arbiter: [refusal('no')] });
  expect(concerns(briefs('arbiter')[1]).join()).toMatch(/convergence.*lenient/);
});

test('two high reviews in a row call the Arbiter even while a must-fix is open', async () => {
  const { course } = await playTrident('new', { discriminator: [mustFix('one'), mustFix('two')] });
  expect(course).toBe('v1 GD, v2 GDA, v3 GDA');
});

test('a declined suggestion calls the Arbiter, whose approval cannot finish a failing design', async () => {
  const { course, gates, briefs } = await playTrident('new', {
    generator: [{}, { declined: ['no cache: it is never hot'] }],
    discriminator: times(2, scoring({ safety: 8 })),
    arbiter: [{ findings: [{ text: 'name it better', blocking: false }] }],
  });

  expect(course).toBe('v1 GD, v2 GDA, v3 GDA');
  expect(concerns(briefs('arbiter')[0])).toEqual([expect.stringContaining('no cache: it is never hot')]);
  expect(gates[1]).toMatchObject({ passed: false, reason: 'low_score', dissent: true });
  expect(briefs('generator')[2]).toContain('name it better');
});

test.each([
  [5, 8, 'v2 GDA'],
  [8, 5, 'v2 GDA'],
  [6, 8, 'v2 GD,'],
])('a score that moves from %i to %i gives %s', async (before, after, second) => {
  const discriminator = [before, after].map((safety) => scoring({ safety }));
  expect((await playTrident('new', { discriminator })).course).toContain(second);
});

test('the first review settles whether a task is visual, and then both visual scores gate it', async () => {
  const visual = (creative_impact) => scoring({ visual_quality: 9, creative_impact });
  const { gates, file } = await playTrident('new', {
    discriminator: [{ ...visual(7), visual: true }, { ...visual(8), visual: false }, visual(9)],
  });

  expect(gates.map(({ explanation }) => explanation).slice(0, 2)).toEqual([
    'Creative Impact 7 < 9',
    'Creative Impact 8 < 9',
  ]);
  expect(file('generator.md')).toMatch(/Visual Task: yes.*\| Creative Impact \| 7 \| 8 \| 9 \|/s);
});

test('visual scores never block a task that the Discriminator finds not visual', async () => {
  const { course } = await playTrident('new', {
    generator: [{ visual: true }],
    discriminator: [{ scores: { ...HIGH, visual_quality: 2 } }],
  });
  expect(course).toBe('v1 GDA');
});

test('the cap on versions escalates with all three positions, and approves nothing', async () => {
  const discriminator = [6, 7].map((safety) => scoring({ safety }));
  const { outcome, escalations, turns, file } = await playTrident(
    'auto',
    { discriminator },
    { limits: { max_versions: 2 } },
  );

  expect(outcome).toBe('escalation');
  expect(escalations).toMatchObject([{ label: 'v2', text: 'The design has not converged in 2 versions.' }]);
  expect(turns.filter(({ job }) => job === 'position')).toHaveLength(3);
  expect(file('generator.md')).toMatch(/Status: iterating.*\| Safety \| 6 \| 7 \|/s);
});

test('three revisions that come no nearer are a stall, and slow progress is not', async () => {
  const stalled = await playTrident('new', { discriminator: times(6, scoring({ safety: 7 })) });
  const slow = await playTrident('new', {
    discriminator: [6, 6, 6, 7, 7, 7].map((safety) => scoring({ safety })),
  });

  expect(stalled.escalations).toMatchObject([{ label: 'v4', text: expect.stringContaining('stalled') }]);
  expect(slow.outcome).toBe('accepted');
});

test('guidance buys one more version and reaches the Generator; going on buys a whole cap', async () => {
  const discriminator = times(9, scoring({ safety: 7 }));
  const run = await playTrident('new', { discriminator }, { limits: { max_versions: 2 } });
  await run.answer('send-back', 'Use a set');
  await run.answer('more-versions');

  expect(run.escalations.map(({ label }) => label)).toEqual(['v2', 'v3', 'v5']);
  expect(run.briefs('generator').find((brief) => brief.includes('design v3'))).toContain('Use a set');
});

test('a design passed by override makes the whole run overridden, though its code passes', async () => {
  const { outcome, course, file } = await playOverridden(
    'auto',
    { discriminator: [scoring({ safety: 2 })] },
    { passed: true, reason: 'a prototype' },
  );

  expect({ outcome, course }).toEqual({ outcome: 'overridden', course: 'v1 GD, r1 GDA' });
  expect(file('generator.md')).toContain('passed it by override: a prototype');
});

test('a request for a new Discriminator counts as a refusal, and is shown to the operator', async () => {
  const { gates } = await playTrident('new', { arbiter: [{ recommendation: 'RESET DISCRIMINATOR' }] });
  expect(gates[0]).toMatchObject({ passed: false, warnings: [expect.stringContaining('new Discriminator')] });
});

test('any verdict word but an approval refuses, and a visual score that does not apply blocks nothing', async () => {
  const scores = {
    correctness: 9,
    safety: 9,
    testability: 9,
    minimality: 9,
    conventions: 9,
    visual_quality: 0,
  };
  const { gates } = await playTrident('new', { discriminator: [{ verdict: 'NOT READY' }, { scores }] });

  expect(gates.map(({ passed }) => passed)).toEqual([false, true]);
});

test('a review with no valid citation is sent back, and costs no version', async () => {
  const discriminator = [{ citations: [{ file: 'README.md', line: 99 }] }];
  const { outcome, briefs, dir } = await playTrident('new', { discriminator }, { task: '给客户端加上重试' });

  expect(outcome).toBe('accepted');
  expect(briefs('discriminator')[1]).toContain('no valid citation');
  expect(dashboard(dir).tasks).toMatchObject([
    { slug: expect.stringMatching(/^task-\w{6}$/), status: 'ready', version: 1 },
  ]);
});

test('in a project with no files yet, a design needs no citation', async () => {
  const { dir } = makeRepository({});
  const { course, outcome } = await playTrident('new', { discriminator: [{ citations: [] }] }, { dir });
  expect({ course, outcome }).toEqual({ course: 'v1 GDA', outcome: 'accepted' });
});

test('code written during design is put to the operator', async () => {
  const run = await playTrident('new', { generator: (turn) => turn.write('early.txt', 'too soon') });
  expect(run).toMatchObject({ outcome: 'stray-write', exitCode: 3, course: 'v1 G' });
});

test('a second opinion is heard and logged, and a rewind takes the files back', async () => {
  const arbiter = ({ seat }) => (seat === 'arbiter-2' ? { passed: false, summary: 'Too vague.' } : {});
  const files = { 'enbanc.toml': '[agents.understudy]\ncommand = ["false", "{model}"]\n' };
  const run = await startTrident('new', { arbiter }, { files });
  const gateAfter = async (command) => {
    await run.command(command);
    return (await run.play()).waiting_gate;
  };

  expect(await gateAfter({ name: 'break', mode: 'gate' })).toMatchObject({ iteration: 1, passed: true });
  expect(await gateAfter({ name: 'second-opinion', agent: 'understudy:other' })).toMatchObject({
    iteration: 1,
    reason: 'arbiter_refused',
  });
  expect(run.file('arbiter.md')).toMatch(/Review 2.*Model: understudy:other.*Too vague/s);

  expect(await gateAfter({ name: 'continue' })).toMatchObject({ iteration: 2 });
  await run.command({ name: 'rewind', iteration: 1 });
  expect(run.status().waiting_gate).toMatchObject({ iteration: 1 });
  await gateAfter({ name: 'override', passed: true, reason: 'clear enough' });
  expect(run).toMatchObject({ outcome: 'overridden', exitCode: 0 });
  expect(run.file('generator.md')).toMatch(/Status: ready\n- Current Version: v1/);
});
