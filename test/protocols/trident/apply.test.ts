import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mustFix, refusal, scoring } from './replies.ts';
import { CHECK, playOverridden, playTrident } from './scripted.ts';

const FAIL = mustFix('crashes on an empty list');
const REFUSE = refusal('leaks a handle');
const PASS = {};

const struckOut = () => ({ codeDiscriminator: [FAIL, FAIL], codeArbiter: Array(4).fill(REFUSE) });
const breaking = ({ write }) => write('work.txt', 'CHECK-OUTPUT');
const strikes = ({ counts }) => counts.find(({ name }) => name === 'strikes').value;

test.each([
  ['a pass that the Arbiter confirms is done', [], [], 'r1 GDA'],
  ['a FAIL uses up round 1', [FAIL], [], 'r1 GD, r2 GDA'],
  ['round 3 opens with the Arbiter alone', [FAIL, FAIL], [], 'r1 GD, r2 GD, r3 A'],
  ['a refusal stays in round 1, and goes to the Discriminator first', [], [REFUSE], 'r1 GDA, r1.2 GDA'],
  ['a refusal stays in round 2', [FAIL], [REFUSE], 'r1 GD, r2 GDA, r2.2 GDA'],
  ['a FAIL after a refusal uses up the round', [PASS, FAIL], [REFUSE], 'r1 GDA, r1.2 GD, r2 GDA'],
  [
    'the third fix can still pass, once the Discriminator has ruled on the Arbiters’ blockers',
    [FAIL, FAIL],
    [REFUSE, REFUSE, REFUSE],
    'r1 GD, r2 GD, r3 A, r3.2 GA, r3.3 GA, r3.4 GAD',
  ],
])('%s', async (_, codeDiscriminator, codeArbiter, expected) => {
  const { course, outcome, file } = await playTrident('apply', { codeDiscriminator, codeArbiter });

  expect({ course, outcome }).toEqual({ course: expected, outcome: 'accepted' });
  expect(file('generator.md')).toContain('- Status: done');
});

test('an Arbiter’s refusal uses no strike, and shows as dissent', async () => {
  const { gates } = await playTrident('apply', {
    codeDiscriminator: [PASS, FAIL],
    codeArbiter: [REFUSE, REFUSE],
  });

  expect(gates.map(strikes)).toEqual([0, 1, 1, 1]);
  expect(gates.map(({ dissent }) => dissent)).toEqual([true, false, true, false]);
});

test('a refusal after the third fix is the third strike, which the operator may accept with its risks', async () => {
  const run = await playTrident('apply', struckOut());
  const { outcome, escalations, turns, file } = run;

  expect(outcome).toBe('escalation');
  expect(escalations).toMatchObject([
    {
      label: 'r3.4',
      choices: ['accept', 'accept-with-risks', 'fix-by-hand', 'restart-apply', 'return-to-design', 'stop'],
    },
  ]);
  expect(strikes(escalations[0].decision)).toBe(3);
  expect(
    turns
      .slice(-3)
      .map(({ role, job }) => `${role} ${job}`)
      .sort(),
  ).toEqual(['arbiter position', 'discriminator position', 'generator position']);
  expect(file('generator.md')).toContain('- Status: implementing');

  await run.answer('accept-with-risks', 'the handle leaks');
  expect(run.outcome).toBe('overridden');
  expect(file('generator.md')).toContain('- Status: done');
  expect(file('apply-log.md')).toMatch(/### Operator Decision\n\n.*the handle leaks/);
  expect(run.reports[0]).toContain('the handle leaks');
});

test('whatever the reviewers say, there is no round 4 and only an Arbiter’s pass is done', async () => {
  const votes = fc.array(fc.boolean(), { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(votes, votes, async (first, second) => {
      const { course, outcome, turns } = await playTrident('apply', {
        codeDiscriminator: first.map((passes) => (passes ? PASS : FAIL)),
        codeArbiter: second.map((passes) => (passes ? PASS : REFUSE)),
      });
      const rulings = turns.filter(({ role, job }) => role === 'arbiter' && job === 'review-code').length;

      expect(course).not.toMatch(/r4|r3\.5|r3\S* G?D/);
      expect(outcome).toBe(second[rulings - 1] ? 'accepted' : 'escalation');
    }),
    // `rules.test.ts` goes through every sequence without the engine.
    { numRuns: 3 },
  );
});

test.each([
  ['fix-by-hand', ['r3.5 arbiter', 'r3.5 discriminator'], 'accepted', 'done'],
  ['restart-apply', ['r1 generator', 'r1 discriminator', 'r1 arbiter'], 'accepted', 'done'],
  ['return-to-design', ['v2 generator', 'v2 discriminator', 'v2 arbiter'], 'stopped', 'ready'],
])('after the third strike, %s leads to %j', async (choice, after, expected, status) => {
  const run = await playTrident('apply', struckOut());
  await run.answer(choice);
  const { turns, outcome, file } = run;
  const following = turns.slice(turns.findLastIndex(({ job }) => job === 'position') + 1);

  expect(following.map(({ label, role }) => `${label} ${role}`)).toEqual(after);
  expect(outcome).toBe(expected);
  expect(file('generator.md')).toContain(`- Status: ${status}`);
  if (choice !== 'fix-by-hand') expect(following[0].brief).toContain('leaks a handle');
});

test('the third refusal of a round escalates, and each round has its own count', async () => {
  const capped = await playTrident('apply', { codeArbiter: Array(3).fill(REFUSE) });
  const spread = await playTrident('apply', {
    codeDiscriminator: [PASS, PASS, FAIL],
    codeArbiter: Array(4).fill(REFUSE),
  });

  expect(capped).toMatchObject({ outcome: 'escalation', escalations: [{ label: 'r1.3' }] });
  expect(spread.outcome).toBe('accepted');
});

test.each([
  [1, 10, 'accepted'],
  [2, 9, 'accepted'],
  [3, 8, 'escalation'],
])('verification level %i holds Testability to %i', async (verification_level, ceiling, expected) => {
  const codeDiscriminator = [{ ...scoring({ testability: 10 }), verification_level }];
  const { outcome, file } = await playTrident('apply', { codeDiscriminator });

  expect(outcome).toBe(expected);
  expect(file('apply-log.md')).toContain(`| Testability | ${ceiling} |`);
});

test.each(['codeDiscriminator', 'codeArbiter'])(
  'level 3 from %s escalates at once, with no strike',
  async (role) => {
    const { escalations } = await playTrident('apply', { [role]: [{ verification_level: 3 }] });

    expect(escalations).toMatchObject([{ label: 'r1', decision: { passed: false, reason: 'unverified' } }]);
    expect(strikes(escalations[0].decision)).toBe(0);
  },
);

test.each([
  ['a must-fix', mustFix('crashes'), 'GAD'],
  ['a low score', scoring({ safety: 8 }), 'GA'],
])('an Arbiter’s approval over %s is a refusal', async (_, ruling, afterFix) => {
  const { course } = await playTrident('apply', { codeDiscriminator: [FAIL, FAIL], codeArbiter: [ruling] });
  expect(course).toBe(`r1 GD, r2 GD, r3 A, r3.2 ${afterFix}`);
});

test('a red check spares the Arbiter, uses no strike, reaches the Generator, and is capped', async () => {
  const { course, briefs, outcome } = await playTrident('apply', { coder: breaking }, { checks: [CHECK] });

  expect({ course, outcome }).toEqual({ course: 'r1 GD, r1.2 GD, r1.3 GD', outcome: 'escalation' });
  expect(briefs('generator')[1]).toContain('CHECK-OUTPUT');
});

test('work that the operator fails comes back with the reason, in the same round', async () => {
  const { course, briefs } = await playOverridden('apply', {}, { passed: false, reason: 'too slow' });

  expect(course).toBe('r1 GDA, r1.2 GDA');
  expect(briefs('generator')[1]).toContain('too slow');
});

test('the files and the completion report tell how each round went', async () => {
  vi.setSystemTime(new Date(2030, 0, 2, 12));
  onTestFinished(() => void vi.useRealTimers());
  const { file, reports } = await playTrident(
    'auto',
    {
      generator: [{ files: ['work.txt', 'never.txt'].map((path) => ({ path, change: 'write it' })) }],
      codeDiscriminator: [FAIL],
    },
    { checks: [CHECK] },
  );

  expect(file('tasks.md')).toMatch(/\[x\] File: work.txt.*\n- \[ \] File: never.txt.*\n- \[x\] Verify/);
  expect(file('apply-log.md').match(/^##.*|^Skipped/gm)).toEqual([
    '## Round 1 — Implement and Review',
    '### Implementation',
    '### Discriminator Review',
    '## Round 2 — Fix and Re-review',
    '### Fixes Applied',
    '### Discriminator Re-review',
    '### Arbiter Review',
    '## Round 3 — Arbiter and Collaborative Fixes',
    'Skipped',
  ]);
  expect(file('arbiter.md')).toMatch(/Review 1 — 2030-01-02\n\n- Phase: design.*Review 2.*apply round 2/s);
  expect(reports[1]).toContain('- Round 1: Discriminator FAIL\n- Round 2: Discriminator PASS, Arbiter PASS');
});

test('in round 3 a red check spares the Arbiter, counts as a refusal, and ends in the third strike', async () => {
  const script = { coder: breaking, codeDiscriminator: [FAIL, FAIL] };
  const { course, escalations, gates } = await playTrident('apply', script, { checks: [CHECK] });

  expect(course).toBe('r1 GD, r2 GD, r3 , r3.2 G, r3.3 G, r3.4 G');
  expect(new Set(gates.map(({ reason }) => reason))).toEqual(new Set(['checks_failed']));
  expect(escalations).toMatchObject([{ label: 'r3.4', text: expect.stringContaining('Third strike') }]);
});

test('an Arbiter’s blocker that the Discriminator upholds in round 3 holds a later Arbiter’s pass', async () => {
  const rulings = ({ findings }) => ({
    rulings: findings.map(({ id }) => ({ id, stands: true, why: 'Still.' })),
  });
  const run = await playTrident('apply', { codeDiscriminator: [FAIL, FAIL], codeArbiter: [REFUSE], rulings });

  expect(run.status().questions).toMatchObject([
    { kind: 'outvoted', detail: expect.stringContaining('leaks a handle') },
  ]);
  expect(run.file('generator.md')).toContain('- Status: implementing');
});

test('work fixed by hand at an impasse is checked and reviewed again', async () => {
  const codeArbiter = ({ read }) => ({ passed: read('work.txt') === 'mended' });
  const run = await playTrident('auto', { codeArbiter }, { limits: { max_arbiter_fails: 1 } });
  expect(run).toMatchObject({ outcome: 'escalation', exitCode: 3 });

  run.write('work.txt', 'mended');
  await run.answer('fix-by-hand');
  expect(run).toMatchObject({ outcome: 'accepted', course: 'v1 GDA, r1 GDA, r1.2 DA' });
  expect(run.read('work.txt')).toBe('mended');
});

test('a waiver at an escalation has the Arbiter review again, and the operator sees what it then says', async () => {
  const codeArbiter = [
    { passed: false, findings: [{ id: 'naming', text: 'poor name', blocking: true }] },
    refusal('wipes the database'),
  ];
  const run = await playTrident('apply', { codeArbiter }, { limits: { max_arbiter_fails: 1 } });
  await run.command({ name: 'answer', choice: 'accept' });
  await run.command({ name: 'waive', id: 'naming', reason: 'taste' });

  expect(await run.play()).toMatchObject({
    questions: [{ kind: 'escalation' }],
    findings: [{ text: 'wipes the database' }, {}],
  });
  expect(run.exitCode).toBe(3);
  expect(run.file('arbiter.md')).toContain('wipes the database');
});

test('a refusal over nothing but a waived finding does not count against the work', async () => {
  const naming = () => ({ passed: false, findings: [{ id: 'naming', text: 'poor name', blocking: true }] });
  const run = await playTrident('apply', { codeArbiter: naming }, { limits: { max_arbiter_fails: 1 } });
  await run.command({ name: 'waive', id: 'naming', reason: 'taste' });
  await run.play();

  expect(run).toMatchObject({ outcome: 'accepted', course: 'r1 GDAA' });
});
