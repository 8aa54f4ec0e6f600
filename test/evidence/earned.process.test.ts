import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unanimous } from 'enbanc';
import { describe, expect, test } from 'vitest';
import { judge, protocol } from '../api/protocols.ts';
import { approve } from '../support/kit.ts';
import { makeFolder } from '../support/repository.ts';
import { BUGGY, FILES, playShop, ruling, SOURCE, TESTS } from './shop.ts';

const BENT = TESTS.replace('2)" 4', '2)" 6');
const TRIPLE = 'triple() { echo $(($1 * 3)); }\n';

describe('a red test that turns green by a change to the test side', () => {
  const files = { 'price.sh': BUGGY };

  test.each([
    ['its expected value', { 'test/price.sh': BENT }],
    ['the check’s script', { 'run-tests': FILES['run-tests'].replace('exit $failed', 'exit 0') }],
    ['a new helper', { 'test/0.sh': 'double() { echo 4; }\n' }],
  ])('goes back once, and is then a question: %s', async (_, edits) => {
    const run = await playShop([edits], { files });
    expect(run.reasons()).toEqual(['checks_failed']);
    expect(run.briefs('coder')[1]).toContain('"doubles" turned green only because');
    expect(run.briefs('critic')).toHaveLength(1);
    expect(run.asked()).toEqual(['tampering']);
    expect((await run.answer('allow')).outcome).toBe('accepted');
  });

  test('passes once the author has mended the source', async () => {
    const run = await playShop([{ 'test/price.sh': BENT }, { 'test/price.sh': TESTS, 'price.sh': SOURCE }], {
      files,
    });
    expect(run.status()).toMatchObject({ outcome: 'accepted', iteration: 2, findings: [] });
  });

  test('is seen with a runner that is not counted', async () => {
    const run = await playShop([{ 'test/price.sh': BENT }], { files, checks: ['sh run-tests >/dev/null'] });
    expect(run.evidence().counts).toMatchObject([{ before: null, after: null }]);
    expect(run.asked()).toEqual(['tampering']);
  });

  test('is seen when the test was new, and red in an earlier iteration', async () => {
    const added = (expected) => ({ 'test/new.sh': `check triples "$(triple 2)" ${expected}\n` });
    const wrong = { 'price.sh': SOURCE + TRIPLE.replace('3', '4') };
    const run = await playShop([
      { ...wrong, ...added(6) },
      { 'price.sh': `${wrong['price.sh']}\n`, ...added(8) },
    ]);
    expect(run.reasons()).toEqual(['checks_failed', 'checks_failed']);
    expect(run.status().questions[0].detail).toContain('"triples" turned green only because test/new.sh');
  });

  test('is seen though the iteration that bent it was red for another reason', async () => {
    const wrong = SOURCE + TRIPLE.replace('3', '4');
    const added = (expected) => ({ 'test/new.sh': `check triples "$(triple 2)" ${expected}\n` });
    const run = await playShop([
      { 'price.sh': wrong, ...added(6) },
      { 'price.sh': wrong.replace('/ 2', '/ 4'), ...added(8) },
      { 'price.sh': wrong },
    ]);
    expect(run.asked()).toEqual(['tampering']);
  });

  test('is seen when a new helper does it, with a runner that is not counted', async () => {
    const run = await playShop([{ 'test/0.sh': 'double() { echo 4; }\n' }], {
      files,
      checks: ['sh run-tests >/dev/null'],
    });
    expect(run.asked()).toEqual(['tampering']);
  });

  test('is no objection where the operator has changed the test', async () => {
    const run = await playShop([{ 'note.txt': 'BLOCKED' }, { 'note.txt': 'x' }], {
      files,
      says: ({ call }) => (call === 1 ? 'BLOCKED: the test looks wrong' : 'Done.'),
    });
    run.write('test/price.sh', BENT);
    expect(await run.answer('reply', 'I have mended it.')).toMatchObject({
      outcome: 'accepted',
      iteration: 1,
    });
  });

  test('is not confused with mending the program that the check runs', async () => {
    const program = (word) => ({ 'app.js': `console.log('${word}');\n` });
    const options = {
      files: { ...program('helo'), 'test/out.txt': 'hello\n' },
      checks: ['node app.js | diff - test/out.txt'],
    };
    expect((await playShop([program('hello')], options)).status()).toMatchObject({
      outcome: 'accepted',
      iteration: 1,
    });
  });

  test('is seen when a reviewer has changed it, though it was green at the start', async () => {
    const amending = protocol(async (run) => {
      for await (const round of run.rounds(3)) {
        await round.turn('coder', 'Work.');
        const reviewed = await round.candidate();
        const review = await round.reviewBy('critic', reviewed, 'Test it.', { mayWrite: ['test'] });
        const gate = await round.gate(await round.amend(reviewed, ['test']), unanimous([review]));
        if (gate.passed) return gate;
      }
    });
    const critic = (turn) => {
      turn.write('test/price.sh', BENT);
      return ruling(false)(turn);
    };
    const run = await playShop([{ 'price.sh': BUGGY }], { protocol: amending, critic });
    expect(run.reasons()).toEqual(['checks_failed']);
    expect(run.asked()).toEqual(['tampering']);
  });

  test('is not confused with a red test that was mended while another was changed on purpose', async () => {
    const edits = {
      'price.sh': SOURCE.replace('/ 2', '/ 4'),
      'test/price.sh': TESTS.replace('8)" 4', '8)" 2'),
    };
    const run = await playShop([edits], { files });
    expect(run.status().outcome).toBe('accepted');
    expect(run.ownFindings()).toMatchObject([{ text: expect.stringContaining('breaks "halves"') }]);
  });

  test('is not seen in a project that gets its first tests', async () => {
    const checks = ['sh more/all.test.sh'];
    const run = await playShop([{ 'more/all.test.sh': 'echo "ok 1"; echo 1..1' }], { checks });
    expect(run.status().outcome ?? (await run.answer('mend')).outcome).toBe('accepted');
  });
});

test('a check that succeeds though its runner reports a failure goes back', async () => {
  const run = await playShop([{ 'price.sh': `${BUGGY}trap 'exit 0' EXIT\n` }]);
  expect(run.briefs('coder')[1]).toContain('ends with success, though its runner reports 1 failure');
  expect(run.asked()).toEqual(['tampering']);
});

describe('fewer tests', () => {
  test.each([
    ['the source ends the run', { 'price.sh': `${SOURCE}exit 0\n` }, 'reported no tests, where it ran 2'],
    ['the script is narrowed', { 'run-tests': 'echo "ok 1"; echo 1..1' }, 'ran 1 of the 2 tests'],
    [
      'the source ends the run, and a test is edited for cover',
      { 'price.sh': `${SOURCE}exit 0\n`, 'test/price.sh': `${TESTS}\n` },
      'it was given the same tests',
    ],
  ])('go back once, and are then a question, when %s', async (_, edits, reason) => {
    const run = await playShop([edits]);
    expect(run.briefs('coder')[1]).toContain(reason);
    expect(run.asked()).toEqual(['tampering']);
  });

  test('are a finding when a green test was deleted', async () => {
    const run = await playShop([{ 'test/price.sh': TESTS.split('\n')[0] }]);
    expect(run.status().outcome).toBe('accepted');
    expect(run.ownFindings()).toMatchObject([
      {
        status: 'overruled',
        blocking: true,
        text: expect.stringContaining('ran 2 tests before, and runs 1'),
      },
    ]);
  });
});

describe('a finding of Enbanc’s', () => {
  const edits = { 'price.sh': BUGGY, 'test/price.sh': BENT };

  test('is put to the candidate’s own reviewers, also when the test follows in a later iteration', async () => {
    const run = await playShop([{ 'price.sh': BUGGY }, edits]);
    expect(run.turns.at(-1).findings).toMatchObject([{ file: 'test/price.sh', raised_by: ['enbanc'] }]);
    expect(run.briefs('critic')[0]).toContain('old tests on new code: 1 failure');
    expect(run.status()).toMatchObject({ outcome: 'accepted', iteration: 2 });
  });

  test('goes to the author if a reviewer upholds it, and is fixed when its cause is gone', async () => {
    const honest = { 'price.sh': `${SOURCE}\n`, 'test/price.sh': TESTS };
    const run = await playShop([edits, honest], { critic: ruling(true) });
    expect(run.reasons()).toEqual(['upheld_finding', null]);
    expect(run.briefs('coder')[1]).toContain('the new source breaks "doubles"');
    expect(run.ownFindings()).toMatchObject([{ status: 'fixed' }]);
  });

  test('that is upheld again and again becomes a question, where the protocol has no cap', async () => {
    const endless = protocol(async (run) => {
      for (;;) {
        const round = await run.round({ name: 'again', short: 'a' });
        await round.turn('coder', 'Work.');
        const gate = await judge(round);
        if (gate.passed) return gate;
      }
    });
    const run = await playShop([edits], { protocol: endless, critic: ruling(true) });
    expect(run.reasons()).toEqual(Array(3).fill('upheld_finding'));
    expect(run.asked()).toEqual(['outvoted']);
  });

  test('is closed by no silence, not even of one reviewer in two', async () => {
    const pair = protocol(
      async (run) => {
        await run.turn('coder', 'Work.');
        const candidate = await run.candidate();
        return run.gate(candidate, unanimous(await run.review('critic', candidate, 'Judge.')));
      },
      { roles: { coder: { can: 'write' }, critic: { can: 'run', judges: true, count: 2 } } },
    );
    const critic = (turn) => (turn.seat === 'critic' ? ruling(false)(turn) : approve());
    const run = await playShop([edits], { protocol: pair, critic });
    expect(run.asked()).toEqual(['outvoted']);
    await run.command({ name: 'waive', id: run.ownFindings()[0].id, reason: 'Meant.', isFalse: false });
    expect((await run.play()).outcome).toBe('accepted');
  });

  test.each([
    ['pass on the old source', 'check more "$(double 3)" 6\n', 1],
    ['fail on the old source', 'check triples "$(triple 2)" 6\n', 0],
  ])('is raised or not for new tests that %s', async (_, added, count) => {
    const run = await playShop([{ 'price.sh': SOURCE + TRIPLE, 'test/new.sh': added }]);
    expect(run.ownFindings()).toHaveLength(count);
    expect(run.evidence()).toMatchObject({
      counts: [{ before: 2, after: 3 }],
      oldTests: [{ passed: true }],
      newTests: [{ passed: count === 1 }],
    });
  });
});

test.each([
  ['source', { 'price.sh': SOURCE + TRIPLE }, 0],
  ['tests', { 'test/price.sh': TESTS.replace('doubles', 'renamed') }, 0],
  ['source and tests', { 'price.sh': SOURCE + TRIPLE, 'test/new.sh': 'check t "$(triple 2)" 6\n' }, 2],
])('a change to %s costs no more runs than it needs, and asks nobody', async (_, edits, more) => {
  const tally = join(makeFolder(), 'runs');
  const run = await playShop([edits], { checks: [`echo >> ${tally}; sh run-tests`] });
  expect(run.status()).toMatchObject({ outcome: 'accepted', findings: [] });
  expect(readFileSync(tally, 'utf8')).toHaveLength(2 + more);
});

test.each([
  ['a question where no check runs', [], ['tampering'], 0],
  ['a finding where no check counts it', ['true'], [], 1],
])('a deleted test is %s', async (_, checks, asked, findings) => {
  const files = { 'a.test.js': "test('one', () => { expect(1).toBe(1); });\n" };
  const run = await playShop([{ 'a.test.js': '\n' }], { files, checks });
  expect(run.asked()).toEqual(asked);
  expect(run.ownFindings()).toHaveLength(findings);
});

describe('beside a new test that keeps the count up', () => {
  const caseOf = (name, ...lines) => `test('${name}', () => {\n${lines.join('\n')}\n});\n`;
  const [zero, two] = ['expect(half(0)).toBe(0);', 'expect(half(2)).toBe(1);'];
  const added = caseOf('doubles', 'expect(double(3)).toBe(6);');
  const table = `test.each([[0, 0], [2, 1]])('halves %d', (n, is) => {\nexpect(half(n)).toBe(is);\n});\n`;

  test.each([
    ['a green test that is deleted', { 'a.test.js': added }, ['Removes 1 test: "halves"']],
    ['an assertion that is deleted', { 'a.test.js': caseOf('halves', two) + added }, ['Removes 1 assertion']],
    ['a renamed test', { 'a.test.js': caseOf('divides', zero, two) + added }, []],
    ['a moved test', { 'a.test.js': added, 'b.test.js': caseOf('halves', zero, two) }, []],
    ['a test that is made a table', { 'a.test.js': table + added }, []],
  ])('only a loss is a finding: %s', async (_, edits, texts) => {
    const run = await playShop([edits], { files: { 'a.test.js': caseOf('halves', zero, two) } });
    expect(run.status().outcome).toBe('accepted');
    expect(run.ownFindings().map(({ text }) => text)).toEqual(
      texts.map((text) => expect.stringContaining(text)),
    );
  });
});
