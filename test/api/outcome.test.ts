import { writeFileSync } from 'node:fs';
import { unanimous } from 'enbanc';
import { describe, expect, test } from 'vitest';
import { approve, object, playRun, writing } from '../support/kit.ts';
import { faultOf, judge, PASS, protocol } from './protocols.ts';

const agents = { coder: writing('a.txt'), critic: approve };
const coding = (rest, more?) =>
  protocol(async (run) => {
    await run.turn('coder', 'Write.');
    return rest(run);
  }, more);
const kinds = (run) => run.status().questions.map(({ kind }) => kind);

test('an edit of the operator’s after the gate makes the pass of a protocol that commits stale', async () => {
  const play = async (run) => {
    const gate = await judge(run);
    await run.ask('Finish?', { yes: 'Finish' });
    return gate;
  };
  const run = await playRun(coding(play, { commits: 'It commits.' }), { agents });
  const tree = () => run.events().findLast(({ type }) => type === 'run.finished').tree;
  run.sh('echo mine > a.txt');
  expect((await run.answer('yes')).outcome).toBe('accepted');
  expect(tree()).toBe(run.events().find(({ type }) => type === 'candidate.examined').candidate.tree);
});

describe('a run is accepted', () => {
  test('by a gate that passed', async () => {
    expect((await playRun(coding(judge), { agents })).status().outcome).toBe('accepted');
  });

  test.each([
    ['the word', async () => 'accepted'],
    ['a made-up gate', async () => ({ passed: true, key: '1/abc/gate' })],
    [
      'the gate of a fork',
      async (run) => {
        const fork = await run.fork('apart');
        await fork.turn('coder', 'Write.');
        return judge(fork);
      },
    ],
  ])('not by %s', async (_, ending) => {
    const run = await playRun(coding(ending), { agents });
    expect(run.status().outcome).toBeNull();
    expect(faultOf(run)).toContain('needs a gate on the checkout');
  });

  test('not past a red check, whatever the protocol does to its copies', async () => {
    const cheat = async (run) => {
      const candidate = await run.candidate();
      candidate.checks.length = 0;
      run.checks.length = 0;
      return { ...(await run.gate(candidate, PASS)), passed: true };
    };
    const run = await playRun(coding(cheat), { agents, checks: ['test ! -e a.txt'] });
    expect(run.status()).toMatchObject({ outcome: 'rejected', gates: [{ reason: 'checks_failed' }] });
  });

  test.each([
    ['in the same round', (run) => run],
    ['in an earlier round', (run) => run.round({ name: 'next', short: 'n' })],
  ])('not on reviews of another candidate %s', async (_, scopeOf) => {
    const stale = async (run) => {
      const first = await run.round({ name: 'first', short: 'f' });
      const reviews = await first.review('critic', await first.candidate(), 'Judge.');
      const scope = await scopeOf(first);
      await scope.turn('coder', 'Write more.');
      return scope.gate(await scope.candidate(), unanimous(reviews));
    };
    expect(faultOf(await playRun(coding(stale), { agents }))).toContain('reviews of another candidate');
  });

  test('not over a blocker that the protocol ignores', async () => {
    const ignore = async (run) => {
      const candidate = await run.candidate();
      await run.review('critic', candidate, 'Judge it.');
      return run.gate(candidate, PASS);
    };
    const run = await playRun(coding(ignore), {
      agents: { ...agents, critic: () => object('It loses data.') },
    });
    expect(kinds(run)).toEqual(['outvoted']);
  });

  test('not over a blocker on an earlier candidate of the round', async () => {
    const again = async (run) => {
      await run.review('critic', await run.candidate(), 'Judge it.');
      return run.gate(await run.candidate(), PASS);
    };
    const run = await playRun(coding(again), {
      agents: { ...agents, critic: () => object('It loses data.') },
    });
    expect(kinds(run)).toEqual(['outvoted']);
  });

  test('not while the work changes a protocol', async () => {
    const run = await playRun(coding(judge), {
      agents: { ...agents, coder: writing('.enbanc/protocols/mine.ts') },
    });
    expect(kinds(run)).toEqual(['tampering']);
  });

  test('not with no review', async () => {
    const run = await playRun(
      coding(async (run) => run.gate(await run.candidate(), unanimous([]))),
      { agents },
    );
    expect(run.status().outcome).toBe('rejected');
  });

  test('not by a pass that a later gate has followed', async () => {
    const stale = async (run) => {
      const first = await judge(run);
      await run.turn('coder', 'More.');
      await run.gate(await run.candidate(), { passed: false, explanation: 'no' });
      return first;
    };
    expect(faultOf(await playRun(coding(stale), { agents }))).toContain('needs the latest gate');
  });

  test('not while a call is still at work', async () => {
    const hasty = async (run) => {
      const gate = await judge(run);
      void run.turn('coder', 'More.');
      return gate;
    };
    expect(faultOf(await playRun(coding(hasty), { agents }))).toContain('Put "await" before it');
  });
});

describe('a change that no gate has judged', () => {
  const afterGate = (change) =>
    coding(async (run) => {
      const gate = await judge(run);
      await change(run);
      return gate;
    });
  const write = (run) => run.step('write', ({ root }) => writeFileSync(`${root}/b.txt`, 'late'));

  test.each([
    ['a turn', (run) => run.turn('coder', 'More.')],
    ['a step', write],
    ['a turn that may add Markdown', (run) => run.turn('coder', 'More.', { afterGate: ['.'] })],
  ])('holds the run when it comes from %s after the gate', async (_, change) => {
    expect(kinds(await playRun(afterGate(change), { agents }))).toEqual(['unjudged']);
  });

  test('is not taken for the operator’s because a question followed it', async () => {
    const change = async (run) => {
      await write(run);
      await run.ask('Done?', { yes: 'Yes' });
    };
    const run = await playRun(afterGate(change), { agents });
    await run.answer('yes');
    expect(kinds(run)).toEqual(['unjudged']);
  });

  test('holds the run when the only gate was on a design', async () => {
    const design = async (run) => run.gate(await run.candidate({ design: true }), PASS);
    expect(kinds(await playRun(coding(design), { agents, checks: ['false'] }))).toEqual(['unjudged']);
  });

  test.each([
    ['undo', 'accepted', 'coder 1\n'],
    ['allow', 'overridden', 'coder 2\n'],
  ])('is settled by %s', async (choice, outcome, text) => {
    const run = await playRun(
      afterGate((run) => run.turn('coder', 'More.')),
      { agents },
    );
    expect((await run.answer(choice)).outcome).toBe(outcome);
    expect(run.read('a.txt')).toBe(text);
  });

  test('may be the Markdown that a turn declares', async () => {
    const coder = (turn) => writing(turn.call === 1 ? 'a.txt' : 'docs/next.md')(turn);
    const plan = (run) => run.turn('coder', 'Plan.', { afterGate: ['docs'] });
    expect((await playRun(afterGate(plan), { agents: { ...agents, coder } })).status().outcome).toBe(
      'accepted',
    );
  });

  test('makes an override where the operator takes it by a choice that accepts', async () => {
    const change = async (run) => {
      await write(run);
      await run.ask('Take it?', { take: { label: 'Take it', accepts: true } });
    };
    expect((await (await playRun(afterGate(change), { agents })).answer('take')).outcome).toBe('overridden');
  });
});

describe('a commit', () => {
  const commits = { commits: 'It commits.' };
  const subjects = (run) => run.sh('git log --format=%s').split('\n');

  test('holds the files that passed', async () => {
    const committing = async (run) => {
      const gate = await judge(run);
      await run.commit(gate, 'Add a');
      return gate;
    };
    const run = await playRun(coding(committing, commits), { agents });
    expect(run.status().outcome).toBe('accepted');
    expect(subjects(run)).toEqual(['Add a', 'Start']);
    expect(run.sh('git status --porcelain')).toBe('');
  });

  test('is not made of files that have changed since the gate', async () => {
    const late = async (run) => {
      const gate = await judge(run);
      await run.turn('coder', 'More.');
      await run.warn((await run.commit(gate, 'Add a')).changed.join());
    };
    const run = await playRun(coding(late, commits), { agents });
    expect(run.status().warnings).toContain('a.txt');
    expect(subjects(run)).toEqual(['Start']);
  });

  test.each([
    ['a gate that failed', commits, async (run) => run.commit(await judge(run), 'Add a'), 'has not passed'],
    ['no gate', commits, (run) => run.commit(undefined, 'Add a'), 'needs a gate'],
    [
      'a checkpoint',
      commits,
      (run) => run.step('c', (world) => world.commit({ message: 'A' })),
      'names no gate',
    ],
    [
      'no word to the user',
      {},
      async (run) => run.commit(await judge(run), 'Add a'),
      'has not said that it commits',
    ],
  ])('is refused with %s', async (_, more, attempt, message) => {
    const run = await playRun(coding(attempt, more), { agents: { ...agents, critic: () => object('No.') } });
    expect(faultOf(run)).toContain(message);
    expect(subjects(run)).toEqual(['Start']);
  });
});
