import { z } from 'enbanc';
import { describe, expect, test } from 'vitest';
import { approve, object, playRun, startRun, writing } from '../support/kit.ts';
import { faultOf, judge, protocol } from './protocols.ts';

const agents = { coder: writing('a.txt'), critic: approve };
const pause = (run) => run.ask('Go on?', { yes: 'Yes' });

describe('keys', () => {
  test('a second turn of one role is taken, and neither is paid for again on a resume', async () => {
    const twice = protocol(async (run) => {
      const replies = [await run.turn('coder', 'Code.'), await run.turn('coder', 'Tests.')];
      await pause(run);
      await run.warn(replies.join());
    });
    const run = await playRun(twice, { agents: { coder: ({ call }) => `reply ${call}` } });
    expect((await run.answer('yes')).warnings).toContain('reply 1,reply 2');
    expect(run.turns).toHaveLength(2);
  });

  test('a step in a loop runs each time, and gives the same on a resume', async () => {
    let count = 0;
    const looping = protocol(async (run) => {
      const seen = [];
      while (seen.length < 3) seen.push(await run.step('read', () => ++count));
      await pause(run);
      await run.warn(seen.join());
    });
    expect((await (await playRun(looping, { agents })).answer('yes')).warnings).toContain('1,2,3');
    expect(count).toBe(3);
  });

  test('branches keep their own results, whichever finished first', async () => {
    let release = null;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const branch = async (scope, name) => {
      await scope.step('work', () => (name === 'slow' ? released : null));
      const result = await scope.step('work', () => name);
      if (name === 'fast') release(null);
      return result;
    };
    const parallel = protocol(async (run) => {
      const results = await Promise.all(['slow', 'fast'].map((name) => branch(run.scope(name), name)));
      await pause(run);
      await run.warn(results.join());
    });
    expect((await (await playRun(parallel, { agents })).answer('yes')).warnings).toContain('slow,fast');
  });

  test('two turns of one seat at once take turns', async () => {
    let atWork = 0;
    const coder = async () => {
      expect(++atWork).toBe(1);
      await new Promise(setImmediate);
      return `${atWork--}`;
    };
    const both = protocol(
      async (run) => void (await Promise.all([run.turn('coder', 'A.'), run.turn('coder', 'B.')])),
    );
    expect((await playRun(both, { agents: { coder } })).turns).toHaveLength(2);
  });

  test('what the protocol does to a result is gone on a resume', async () => {
    const mutating = protocol(async (run) => {
      const list = await run.step('list', () => []);
      list.push('x');
      await pause(run);
      await run.warn(`length ${list.length}`);
    });
    expect((await (await playRun(mutating, { agents })).answer('yes')).warnings).toContain('length 1');
  });
});

describe('a mistake in a protocol is a fault that names it', () => {
  const cycle = {};
  cycle.self = cycle;
  test.each([
    [(run) => run.step('m', () => new Map()), 'the step "m" is not plain JSON: it is of the type Map'],
    [(run) => run.step('d', () => ({ at: [new Date()] })), 'its "at.0" is of the type Date'],
    [(run) => run.step('n', () => ({ mean: 0 / 0 })), 'its "mean" is NaN'],
    [(run) => run.step('c', () => cycle), 'contains itself'],
    [(run) => run.turn('codr', 'Write.'), 'no role "codr". Did you mean "coder"?'],
    [(run) => run.turn('coder'), 'A prompt must be'],
    [(run) => run.turn('coder', 'Write.', { job: 1 }), 'The "job" of turn.started is wrong'],
    [(run) => run.ask('Go on?', ['yes']), 'labels by id'],
    [(run) => run.show({ rows: [] }), 'The board\'s "counts"'],
    [(run) => [run.turn('codr', 'Write.'), pause(run)][1], 'no role "codr"'],
    [(run) => run.showDocument('# Plan'), 'takes a title'],
    [(run) => run.rounds(0), 'a whole number from 1'],
    [(run) => run.call('tribunal'), "Add calls: ['tribunal']"],
    [
      async (run) => run.gate(await run.candidate({ mayBeEmpty: true }), { passed: 'yes' }),
      '"passed" is missing',
    ],
    [
      async (run) => run.review('coder', await run.candidate({ mayBeEmpty: true }), 'Judge.'),
      'cannot review',
    ],
  ])('%s', async (mistake, message) => {
    const run = await playRun(
      protocol(async (run) => mistake(run)),
      { agents },
    );
    expect(faultOf(run)).toContain(message);
    expect(run.events().at(-1).type).toBe('question.asked');
  });
});

describe('a replay that takes another path', () => {
  const changing = (path) =>
    protocol(async (run) => {
      await run.step(path.name, () => path.name);
      await pause(run);
      await run.turn('coder', 'Write.');
      return judge(run);
    });

  test('does nothing new until the operator says that it was meant', async () => {
    const path = { name: 'old' };
    const run = await playRun(changing(path), { agents });
    path.name = 'new';
    await run.answer('yes');
    expect(faultOf(run)).toContain('has not come to its finished step "own/run/old"');
    expect(run.events().filter(({ key }) => key === 'own/run/new')).toEqual([]);

    // The kit replays the journal from before the answer too, which this protocol no longer fits.
    await run.answer('new-path').catch(() => {});
    expect(run.status().outcome).toBe('accepted');
  });

  test('fails a test on the kit', async () => {
    let calls = 0;
    const unsteady = protocol(async (run) => void (await run.step(`at-${calls++}`, () => null)));
    await expect((await startRun(unsteady, { agents })).play()).rejects.toThrow(
      /A resume after event \d+.*another path/,
    );
  });
});

describe('rounds', () => {
  const looping = (most, after = async () => {}) =>
    protocol(async (run) => {
      for await (const round of run.rounds(most)) {
        await round.turn('coder', 'Write.');
        const gate = await judge(round);
        if (gate.passed) return gate;
      }
      return after(run);
    });
  const never = { ...agents, critic: () => ({ passed: false, summary: 'No.' }) };

  test('end at their cap, and --max-iterations takes its place', async () => {
    expect((await playRun(looping(2), { agents: never })).status()).toMatchObject({
      outcome: 'rejected',
      iteration: 2,
      max_iterations: 2,
    });
    expect((await playRun(looping(2), { agents: never, maxIterations: 1 })).status().iteration).toBe(1);
  });

  test('go on when the operator grants more, and what follows them is done again', async () => {
    const run = await playRun(
      looping(1, (run) => run.report('Out of rounds.')),
      { agents: never },
    );
    await run.command({ name: 'resume', caps: { maxIterations: 2 }, agents: {} });
    expect(await run.play()).toMatchObject({ outcome: 'rejected', iteration: 2 });
    expect(run.events().filter(({ type }) => type === 'report.given')).toHaveLength(2);
  });

  test('of a second loop are not taken for those of the first on a resume', async () => {
    const twoLoops = looping(1, async (run) => {
      for await (const round of run.rounds(2))
        await round.turn('critic', `Second loop, round ${round.number}.`);
      await pause(run);
    });
    const run = await playRun(twoLoops, { agents: never });
    expect(await run.answer('yes')).toMatchObject({ outcome: 'rejected', iteration: 3 });
    expect(run.turns.map(({ role }) => role)).toEqual(['coder', 'critic', 'critic', 'critic']);
  });

  test('cap a loop that the protocol writes without them', async () => {
    const endless = protocol(async (run) => {
      for (;;) {
        await run.turn('coder', 'Write.');
        await judge(run);
      }
    });
    expect((await playRun(endless, { agents: never, maxIterations: 2 })).status()).toMatchObject({
      outcome: 'rejected',
      iteration: 2,
    });
  });

  test('have one gate each', async () => {
    const twice = protocol(async (run) => {
      for await (const round of run.rounds(1)) {
        await round.turn('coder', 'Write.');
        await judge(round);
        await judge(round);
      }
    });
    expect(faultOf(await playRun(twice, { agents: never }))).toContain('has had its gate');
  });

  test('can be rewound, with their files', async () => {
    const critic = ({ call }) => (call === 1 ? object('It is wrong.', 'a.txt') : approve());
    const run = await playRun(looping(3), { agents: { ...agents, critic } });
    expect(run.status()).toMatchObject({ outcome: 'accepted', iteration: 2 });
    await run.command({ name: 'rewind', iteration: 1 });
    expect(run.read('a.txt')).toBe('coder 1\n');
    await run.command({ name: 'override', passed: true, reason: 'Good enough' });
    expect(await run.play()).toMatchObject({ outcome: 'overridden', iteration: 1 });
  });
});

test('a reply of the protocol’s own form is asked for, and goes back once if it does not fit', async () => {
  const planning = protocol(async (run) => {
    const { steps } = await run.turn('coder', 'Plan.', { reply: z.object({ steps: z.array(z.string()) }) });
    await run.warn(steps.join());
  });
  const run = await playRun(planning, {
    agents: { coder: ({ call }) => ({ steps: call === 1 ? 1 : ['a', 'b'] }) },
  });
  expect(run.status().warnings).toContain('a,b');
  expect(run.turns[0].brief).toContain('"steps":{"type":"array"');
  expect(run.turns[1].brief).toContain('does not fit its form');
});

test('a document is journalled when its text changes, and not again on a resume', async () => {
  const drafting = protocol(async (run) => {
    for (const plan of ['# One', '# One', '# Two', null]) {
      run.showDocument('Plan', plan);
      await run.turn('coder', 'Code.');
      await pause(run);
    }
  });
  const run = await playRun(drafting, { agents });
  for (let answers = 0; answers < 4; answers++) await run.answer('yes');
  const shown = run.events().filter(({ type }) => type === 'document.shown');
  expect(shown.map(({ markdown }) => markdown)).toEqual(['# One', '# Two', null]);
});
