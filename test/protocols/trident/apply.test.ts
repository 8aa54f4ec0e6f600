import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rehearse } from './rehearsal.ts';
import { mustFix, refusal, scoring } from './replies.ts';

const FAIL = mustFix('crashes on an empty list');
const REFUSE = refusal('leaks a handle');
const PASS = {};

const struckOut = (...answers) => ({
  codeDiscriminator: [FAIL, FAIL],
  codeArbiter: Array(4).fill(REFUSE),
  answers,
});
const strikes = ({ counts }) => counts.find(({ name }) => name === 'strikes').value;

test.each([
  ['a pass that the Arbiter confirms is done', [], [], 'r1 GDA'],
  ['a FAIL uses up round 1', [FAIL], [], 'r1 GD, r2 GDA'],
  ['round 3 opens with the Arbiter alone', [FAIL, FAIL], [], 'r1 GD, r2 GD, r3 A'],
  ['a refusal stays in round 1, and goes to the Discriminator first', [], [REFUSE], 'r1 GDA, r1.2 GDA'],
  ['a refusal stays in round 2', [FAIL], [REFUSE], 'r1 GD, r2 GDA, r2.2 GDA'],
  ['a FAIL after a refusal uses up the round', [PASS, FAIL], [REFUSE], 'r1 GDA, r1.2 GD, r2 GDA'],
  [
    'the third fix can still pass',
    [FAIL, FAIL],
    [REFUSE, REFUSE, REFUSE],
    'r1 GD, r2 GD, r3 A, r3.2 GA, r3.3 GA, r3.4 GA',
  ],
])('%s', async (_, codeDiscriminator, codeArbiter, expected) => {
  const { course, outcome, file } = await rehearse('apply', { codeDiscriminator, codeArbiter });

  expect({ course, outcome }).toEqual({ course: expected, outcome: 'accepted' });
  expect(file('generator.md')).toContain('- Status: done');
});

test('an Arbiter’s refusal uses no strike, and shows as dissent', async () => {
  const { gates } = await rehearse('apply', {
    codeDiscriminator: [PASS, FAIL],
    codeArbiter: [REFUSE, REFUSE],
  });

  expect(gates.map(strikes)).toEqual([0, 1, 1, 1]);
  expect(gates.map(({ dissent }) => dissent)).toEqual([true, false, true, false]);
});

test('a refusal after the third fix is the third strike, with its five choices', async () => {
  const { outcome, escalations, turns, file } = await rehearse('apply', struckOut());

  expect(outcome).toBe('waiting');
  expect(escalations).toMatchObject([
    {
      label: 'r3.4',
      choices: ['accept', 'accept-with-risks', 'fix-by-hand', 'restart-apply', 'return-to-design'],
    },
  ]);
  expect(strikes(escalations[0].decision)).toBe(3);
  expect(turns.slice(-3).map(({ role, job }) => `${role} ${job}`)).toEqual([
    'generator position',
    'discriminator position',
    'arbiter position',
  ]);
  expect(file('generator.md')).toContain('- Status: implementing');
});

test('whatever the reviewers say, there is no round 4 and only an Arbiter’s pass is done', async () => {
  const votes = fc.array(fc.boolean(), { minLength: 12, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(votes, votes, async (first, second) => {
      const { course, outcome, turns } = await rehearse('apply', {
        codeDiscriminator: first.map((passes) => (passes ? PASS : FAIL)),
        codeArbiter: second.map((passes) => (passes ? PASS : REFUSE)),
      });
      const rulings = turns.filter(({ role, job }) => role === 'arbiter' && job === 'review-code').length;

      expect(course).not.toMatch(/r4|r3\.5|r3\S* G?D/);
      expect(outcome).toBe(second[rulings - 1] ? 'accepted' : 'waiting');
    }),
  );
});

test('accepting with risks is an override, and the risks are written down', async () => {
  const answer = { choice: 'accept-with-risks', text: 'the handle leaks' };
  const { outcome, file, reports } = await rehearse('apply', struckOut(answer));

  expect(outcome).toBe('overridden');
  expect(file('generator.md')).toContain('- Status: done');
  expect(file('apply-log.md')).toMatch(/### Operator Decision\n\n.*the handle leaks/);
  expect(reports[0]).toContain('the handle leaks');
});

test.each([
  ['fix-by-hand', ['r3.5 arbiter'], 'accepted', 'done'],
  ['restart-apply', ['r1 generator', 'r1 discriminator', 'r1 arbiter'], 'accepted', 'done'],
  ['return-to-design', ['v2 generator', 'v2 discriminator', 'v2 arbiter'], 'stopped', 'ready'],
])('after the third strike, %s leads to %j', async (choice, after, expected, status) => {
  const { turns, outcome, file } = await rehearse('apply', struckOut({ choice }));
  const following = turns.slice(turns.findLastIndex(({ job }) => job === 'position') + 1);

  expect(following.map(({ label, role }) => `${label} ${role}`)).toEqual(after);
  expect(outcome).toBe(expected);
  expect(file('generator.md')).toContain(`- Status: ${status}`);
  if (choice !== 'fix-by-hand') expect(following[0].brief).toContain('leaks a handle');
});

test('the third refusal of a round escalates, and each round has its own count', async () => {
  const capped = await rehearse('apply', { codeArbiter: Array(3).fill(REFUSE) });
  const spread = await rehearse('apply', {
    codeDiscriminator: [PASS, PASS, FAIL],
    codeArbiter: Array(4).fill(REFUSE),
  });

  expect(capped).toMatchObject({ outcome: 'waiting', escalations: [{ label: 'r1.3' }] });
  expect(spread.outcome).toBe('accepted');
});

test.each([
  [1, 10, 'accepted'],
  [2, 9, 'accepted'],
  [3, 8, 'waiting'],
])('verification level %i holds Testability to %i', async (verification_level, ceiling, expected) => {
  const codeDiscriminator = [{ ...scoring({ testability: 10 }), verification_level }];
  const { outcome, file } = await rehearse('apply', { codeDiscriminator });

  expect(outcome).toBe(expected);
  expect(file('apply-log.md')).toContain(`| Testability | ${ceiling} |`);
});

test.each(['codeDiscriminator', 'codeArbiter'])(
  'level 3 from %s escalates at once, with no strike',
  async (role) => {
    const { escalations } = await rehearse('apply', { [role]: [{ verification_level: 3 }] });

    expect(escalations).toMatchObject([{ label: 'r1', decision: { passed: false, reason: 'unverified' } }]);
    expect(strikes(escalations[0].decision)).toBe(0);
  },
);

test.each([
  ['a must-fix', mustFix('crashes')],
  ['a low score', scoring({ safety: 8 })],
])('an Arbiter’s approval over %s is a refusal', async (_, ruling) => {
  const { course } = await rehearse('apply', { codeDiscriminator: [FAIL, FAIL], codeArbiter: [ruling] });
  expect(course).toBe('r1 GD, r2 GD, r3 A, r3.2 GA');
});

test('a red check spares the Arbiter, uses no strike, reaches the Generator, and is capped', async () => {
  const { course, briefs, outcome } = await rehearse('apply', {}, { redIn: ['r1', 'r1.2', 'r1.3'] });

  expect({ course, outcome }).toEqual({ course: 'r1 GD, r1.2 GD, r1.3 GD', outcome: 'waiting' });
  expect(briefs('generator')[1]).toContain('CHECK-OUTPUT');
});

test('work that the operator fails comes back with the reason, in the same round', async () => {
  const { course, briefs } = await rehearse('apply', {
    overrides: { r1: { passed: false, reason: 'too slow' } },
  });

  expect(course).toBe('r1 GDA, r1.2 GDA');
  expect(briefs('generator')[1]).toContain('too slow');
});

test('the files and the completion report tell how each round went', async () => {
  const { file, reports } = await rehearse('auto', {
    generator: [{ files: ['work.txt', 'never.txt'].map((path) => ({ path, change: 'write it' })) }],
    codeDiscriminator: [FAIL],
  });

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
