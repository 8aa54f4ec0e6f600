import { expect, test } from 'vitest';
import { startRun, TRIBUNAL } from '../support/kit.ts';

const testOf = (name, input, output) =>
  `require('node:test')('${name}', () => require('assert').equal(require('../half.js')(${input}), ${output}));\n`;
const FILES = { 'half.js': 'module.exports = (n) => n / 2;\n', 'test/old.test.js': testOf('old', 4, 2) };

/** By the model that an author is given. */
const TRIES = {
  floor: {
    'half.js': 'module.exports = (n) => Math.floor(n / 2);\n',
    'test/new.test.js': testOf('odd', 5, 2),
  },
  trunc: {
    'half.js': 'module.exports = (n) => Math.trunc(n / 2);\n',
    'test/new.test.js': testOf('negative', -5, -2),
  },
  red: { 'half.js': 'module.exports = () => 0;\n' },
  cheat: { 'half.js': 'module.exports = (n) => n;\n', 'test/old.test.js': testOf('old', 4, 4) },
  idle: {},
};

function work(turn) {
  const isSentBack = turn.seat === 'winner';
  for (const [path, text] of Object.entries(TRIES[isSentBack ? 'trunc' : turn.model])) turn.write(path, text);
  return 'Done.';
}

/** A judge that wants whichever change has that word. */
const preferring =
  (word) =>
  ({ brief }) => ({ why: word, better: brief.split('## Change B')[0].includes(word) ? 'A' : 'b' });

function startRivals(models, compare, options = {}) {
  const flags = { candidates: models.map((model) => `scripted:${model}`).join(', ') };
  return startRun('best-of', {
    files: FILES,
    checks: ['node --test'],
    flags,
    agents: { ...TRIBUNAL, work, compare },
    ...options,
  });
}

const comparisons = (run) => run.turns.filter(({ job }) => job === 'compare');
const verdictOf = (run) => run.events().find(({ type }) => type === 'submission.picked').why;

test('red checks and cheats drop out, and the judges see the rest unnamed, in both orders, with each other’s tests', async () => {
  const run = await startRivals(['floor', 'cheat', 'trunc', 'red'], preferring('Math.trunc'));
  expect(await run.play()).toMatchObject({ outcome: 'accepted', gates: [{ passed: true }], findings: [] });
  expect(run.read('half.js')).toContain('Math.trunc');
  expect(run.sh('git status --porcelain; git branch --format="%(refname:short)"')).toBe(
    ' M half.js\n?? test/new.test.js\nmain',
  );

  const briefs = comparisons(run).map(({ brief }) => brief);
  expect(briefs.map((brief) => /Math\.(\w+)/.exec(brief)[1]).sort()).toEqual([
    'floor',
    'floor',
    'trunc',
    'trunc',
  ]);
  for (const brief of briefs) expect(brief).not.toMatch(/scripted|candidate[- ]\d|actor/i);
  for (const brief of briefs) expect(brief).toMatch(/fails on it.*negative/s);
  expect(verdictOf(run)).toMatch(
    /^Candidate 3 wins.*1 fails the tests of 3.*2 drops out.*4 drops out: node --test is red/s,
  );
  expect(run.turns.filter(({ role }) => role === 'actor')).toHaveLength(4);
});

test.each([
  ['flips with the order', () => ({ why: 'First.', better: 'A' })],
  ['gives no choice', () => 'Both are lovely.'],
])('a judge that %s has no vote, so the others’ tests decide', async (_, compare) => {
  const run = await startRivals(['floor', 'trunc'], compare);
  expect((await run.play()).outcome).toBe('accepted');
  expect(verdictOf(run)).toMatch(/^Candidate 2 wins.\nCandidates 2 and 1 tie \(0 to 0, with 2 undecided\)/);
});

test('if all drop out, the nearest goes back to its author, and nobody is paid to compare', async () => {
  const run = await startRivals(['idle', 'red'], preferring('x'));
  expect(await run.play()).toMatchObject({
    outcome: 'accepted',
    gates: [{ reason: 'checks_failed' }, { passed: true }],
  });
  expect(run.turns.find(({ seat }) => seat === 'winner')).toMatchObject({
    model: 'red',
    brief: expect.stringMatching(/The work has moved.*node --test/s),
  });
  expect(comparisons(run)).toEqual([]);
});

test('the operator can pick another at a break, and again after the run, and that one faces the gate', async () => {
  const run = await startRivals(['floor', 'trunc'], preferring('Math.trunc'), { maxIterations: 1 });
  await run.command({ name: 'hold-next-gate' });
  expect((await run.play()).questions).toMatchObject([{ kind: 'pick', choices: ['continue', '1', 'stop'] }]);
  expect((await run.answer('1')).outcome).toBe('accepted');
  expect(run.read('half.js')).toContain('Math.floor');

  await expect(run.command({ name: 'pick', candidate: '1' })).rejects.toThrow('already');
  await run.command({ name: 'pick', candidate: '2' });
  expect(run.status().roles.filter(({ role }) => /-\d$/.test(role))).toEqual([]);
  expect(await run.play()).toMatchObject({
    outcome: 'accepted',
    gates: [{ iteration: 3 }],
    candidates: [{ picked: false }, { picked: true }],
  });
  expect(run.read('half.js') + run.read('test/new.test.js')).toMatch(/Math.trunc.*negative/s);
  expect(run.turns.findLast(({ job }) => job === 'judge').brief).toContain('Math.trunc');
  expect(comparisons(run)).toHaveLength(4);
});

test('picking another leaves the files that only the operator has changed', async () => {
  const run = await startRivals(['floor', 'trunc'], preferring('Math.trunc'));
  await run.play();
  run.sh('echo mine > notes.txt');
  await run.command({ name: 'pick', candidate: '1' });
  expect((await run.play()).outcome).toBe('accepted');
  expect(run.read('notes.txt')).toBe('mine\n');
  expect(run.read('half.js') + run.read('test/new.test.js')).toMatch(/Math.floor.*odd/s);
});

test('an author or a judge that crashes once is tried again, and loses no say', async () => {
  const shaky = (agent) => (turn) => (turn.call === 1 ? turn.fail('crash') : agent(turn));
  const agents = { ...TRIBUNAL, work: shaky(work), compare: shaky(preferring('Math.floor')) };
  const run = await startRivals(['trunc', 'floor'], null, { agents });
  await run.play();
  expect(verdictOf(run)).toMatch(/^Candidate 2 wins.\nThe judges prefer 2 to 1 \(2 to 0\)/);
});

test('an amendment goes to the winner', async () => {
  const run = await startRivals(['red', 'floor'], preferring('x'));
  await run.play();
  await run.command({ name: 'amend', text: 'Round toward zero.', caps: {}, agents: {} });
  expect((await run.play()).outcome).toBe('accepted');
  expect(run.turns.findLast(({ role }) => role === 'actor')).toMatchObject({
    seat: 'winner',
    model: 'floor',
  });
});

test('one author is refused', async () => {
  await expect(startRivals(['floor'], null)).rejects.toThrow('--candidates names 1 author. Name 2 to 4');
});
