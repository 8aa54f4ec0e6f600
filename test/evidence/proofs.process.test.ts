import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { approve } from '../support/kit.ts';
import { makeFolder } from '../support/repository.ts';
import { playShop, SOURCE } from './shop.ts';

const WRONG = { 'price.sh': `${SOURCE}triple() { echo $(($1 * 4)); }\n` };
const RIGHT = { 'price.sh': `${SOURCE}triple() { echo $(($1 * 3)); }\n` };
const PROOF = {
  command: 'sh probe.sh',
  files: { 'probe.sh': '. ./price.sh; echo "got $(triple 2)"; [ "$(triple 2)" = 6 ]\n' },
};

/** It approves the work all the same, so that only the proof can block. */
const offering =
  (proof, times = 1) =>
  (turn) =>
    turn.call > times
      ? approve()
      : { ...approve(), findings: [{ id: 'triple', text: 'triple is wrong', blocking: false, proof }] };

describe('a proof that reproduces', () => {
  test('blocks whatever the vote, goes to the author, and closes its finding by turning green', async () => {
    const run = await playShop([WRONG, { 'note.txt': 'x' }, RIGHT], { critic: offering(PROOF) });
    expect(run.reasons()).toEqual(['proved_finding', 'checks_failed', null]);
    for (const brief of run.briefs('coder').slice(1)) expect(brief).toContain('$ sh probe.sh\ngot 8');
    expect(run.briefs('critic')).toHaveLength(2);
    expect(run.briefs('critic')[0]).toContain('Prove what you can');
    expect(run.status().findings).toMatchObject([{ status: 'fixed', blocking: true, proof: 'reproduced' }]);
    expect(existsSync(join(run.dir, 'probe.sh'))).toBe(false);
  });

  test('blocks however many proofs come before it', async () => {
    const idle = [...'abcdefghij'].map((id) => ({
      id,
      text: id,
      blocking: false,
      proof: { command: 'true' },
    }));
    const critic = () => ({ ...approve(), findings: [...idle, ...offering(PROOF)({ call: 1 }).findings] });
    const run = await playShop([WRONG], { critic, maxIterations: 1 });
    expect(run.reasons()).toEqual(['proved_finding']);
  });

  test('is not closed by an author who adopts its file and bends it', async () => {
    const run = await playShop([WRONG, { 'probe.sh': 'true\n' }], {
      critic: offering(PROOF),
      maxIterations: 2,
    });
    expect(run.status()).toMatchObject({ outcome: 'rejected', findings: [{ status: 'repeated' }] });
  });

  test('is not closed by a helper that the author adds for it', async () => {
    const probe = PROOF.files['probe.sh'].replace(
      '; echo',
      '; for file in test/help*; do [ -e $file ] && . ./$file; done; echo',
    );
    const critic = offering({ ...PROOF, files: { 'probe.sh': probe } });
    const run = await playShop([WRONG, { 'test/helper': 'exit 0\n' }], { critic, maxIterations: 2 });
    expect(run.status()).toMatchObject({ outcome: 'rejected', findings: [{ status: 'repeated' }] });
  });

  test('opens its finding again when the fault comes back', async () => {
    const critic = (turn) => (turn.call === 2 ? { passed: false, summary: 'More.' } : offering(PROOF)(turn));
    const run = await playShop([WRONG, RIGHT, WRONG], { critic, maxIterations: 3 });
    expect(run.reasons()).toEqual(['proved_finding', 'not_approved', 'checks_failed']);
    expect(run.status().findings).toMatchObject([{ status: 'repeated' }]);
  });

  test('is put to the operator when the author disputes it, and a waiver has the work judged', async () => {
    const says = (turn) => (turn.call === 2 ? 'DISPUTED triple: four is meant' : 'Done.');
    const run = await playShop([WRONG, { 'note.txt': 'x' }], { critic: offering(PROOF), says });
    expect(run.status().questions).toMatchObject([
      { kind: 'disputed', detail: expect.stringContaining('four is meant') },
    ]);
    expect(await run.answer('waive')).toMatchObject({
      outcome: 'accepted',
      iteration: 2,
      findings: [{ status: 'waived', untrue: true }],
    });
  });

  test('is put to the operator once when the author changes nothing', async () => {
    const run = await playShop([WRONG, {}, {}, RIGHT], { critic: offering(PROOF) });
    expect(run.asked()).toEqual(['disputed']);
    expect(await run.answer('uphold')).toMatchObject({ outcome: 'accepted', iteration: 4 });
    expect(run.briefs('coder')[2]).toContain('The finding triple stands');
  });
});

describe('a proof that does not', () => {
  const flaky = () => {
    const mark = join(makeFolder(), 'mark');
    return { command: `if [ -e ${mark} ]; then rm ${mark}; else touch ${mark}; exit 1; fi` };
  };

  test.each([
    ['succeeds', () => ({ command: 'true' }), 'not-reproduced'],
    ['fails only once', flaky, 'not-reproduced'],
    ['lacks its program', () => ({ command: 'no-such-program' }), 'could-not-run'],
    ['lacks a module', () => ({ command: 'node -e "require(\'no-such-module\')"' }), 'could-not-run'],
    ['is mistyped', () => ({ command: 'node p.js', files: { 'p.js': 'if (' } }), 'could-not-run'],
    ['replaces the source', () => ({ command: 'false', files: { 'price.sh': '' } }), 'could-not-run'],
    ['writes outside the project', () => ({ command: 'false', files: { '../out': '' } }), 'could-not-run'],
    ['is refused by the command gate', () => ({ command: 'git push --force; false' }), 'could-not-run'],
  ])('goes back to its reviewer once, and is marked, when it %s', async (_, proof, outcome) => {
    const run = await playShop([WRONG], { critic: offering(proof(), 9) });
    expect(run.briefs('critic')).toEqual([
      expect.any(String),
      expect.stringContaining('Your proof did not show'),
    ]);
    expect(run.status()).toMatchObject({
      outcome: 'accepted',
      findings: [{ proof: outcome, blocking: false }],
    });
  });

  test('is not taken for a missing program when the code says "not found"', async () => {
    const run = await playShop([WRONG], {
      critic: offering({ command: 'echo "Error: not found"; false' }),
      maxIterations: 1,
    });
    expect(run.status().findings).toMatchObject([{ proof: 'reproduced' }]);
  });

  test('counts as timed out, not as reproduced', async () => {
    const files = { 'enbanc.toml': '[limits]\ncheck = "1s"\n' };
    const run = await playShop([WRONG], { files, checks: [], critic: offering({ command: 'sleep 600' }) });
    expect(run.events().find(({ type }) => type === 'proof.finished').outcome).toBe('could-not-run');
  });

  test('lets its reviewer withdraw a blocker by leaving it out', async () => {
    const finding = { text: 'triple is wrong', blocking: true, proof: PROOF };
    const critic = (turn) =>
      turn.call === 1 ? { passed: false, summary: 'No.', findings: [finding] } : approve();
    expect((await playShop([RIGHT], { critic })).status()).toMatchObject({
      outcome: 'accepted',
      iteration: 1,
      findings: [{ status: 'overruled', proof: 'not-reproduced' }],
    });
  });
});

test('a proof does not get the secrets that reviewers do not', async () => {
  const run = await playShop([WRONG], {
    files: { '.gitignore': '.env\n' },
    checks: ['echo TOKEN=hunter2hunter2 > .env; sh run-tests'],
    critic: offering({ command: 'cat .env' }),
    maxIterations: 1,
  });
  expect(run.read('.env')).toContain('hunter2');
  expect(run.events().find(({ type }) => type === 'proof.finished').output).not.toContain('hunter2');
});
