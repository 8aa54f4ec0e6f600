import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes'];

/** The adversarial judge objects to the first iteration only. */
const dissent = {
  adversarial: (turn) =>
    turn.iteration > 1
      ? undefined
      : turn.verdict(0.4, {
          findings: [{ text: 'breaks on empty input', blocking: true, file: 'work.txt', line: 1 }],
        }),
};

test('stepping releases one turn, the whole jury, the meta-judge and the gate in turn', async () => {
  const project = makeProject();
  const terminal = project.open([...RUN, '--step', '--check', 'test -f README.md']);
  const roles = () =>
    project
      .calls()
      .map(({ role }) => role)
      .sort();

  await terminal.sees('paused before actor');
  expect(roles()).toEqual([]);
  terminal.press('s');
  await terminal.sees('paused before jury');
  await terminal.sees('actor ✓ ── checks ✓ ── [jury]');
  expect(roles()).toEqual(['actor']);
  terminal.press('s');
  await terminal.sees('paused before meta');
  await terminal.sees(/correctness +\.90 +\.90 +\.70/);
  expect(roles()).toEqual(['actor', 'adversarial', 'standard']);
  terminal.press('s');
  await terminal.sees('paused at the gate');
  await terminal.sees('GATE would pass');
  terminal.press('s');
  await terminal.sees('✓ accepted');

  terminal.press('q');
  expect((await terminal.exited).code).toBe(0);
  expect(terminal.text()).toMatch(/accepted \(iteration 1\/3/);
});

test('the run breaks on dissent, shows why, and takes an override with its reason', async () => {
  const project = makeProject({ cast: dissent });
  const terminal = project.open(RUN);

  await terminal.sees('paused: judges disagree');
  await terminal.sees(/dissent +█+░+ 0\.50 > 0\.25/);
  await terminal.sees(/✗ work\.txt:1 +new[\s\S]*breaks on empty input/);
  terminal.press('v', KEY.tab, KEY.tab);
  await terminal.sees(/adversarial +✗ fail 0\.40[\s\S]*standard +✓ pass 0\.90[\s\S]*Wrote work\.txt/);
  terminal.press('d');
  await terminal.sees('+iteration 1');
  terminal.press('o');
  await terminal.sees('Override iteration 1');
  terminal.press('p', KEY.enter);
  await terminal.sees('The reason goes on the record');
  terminal.press('empty input cannot occur', KEY.enter);
  await terminal.sees('✓ overridden');

  expect(await project.status()).toMatchObject({
    outcome: 'overridden',
    gates: [{ iteration: 1, passed: true, reason: 'dissent_unresolved', overridden: true }],
  });
  expect(project.events('operator.overrode')).toMatchObject([{ reason: 'empty input cannot occur' }]);
  expect(project.calls('actor')).toHaveLength(1);
});

test('escalating shows every position, and guidance reaches the next brief of the actor', async () => {
  const project = makeProject({ cast: dissent });
  const terminal = project.open(RUN);

  await terminal.sees('paused: judges disagree');
  terminal.press('e', 'd');
  await terminal.sees(/adversarial +✗ fail 0\.40.*│ standard +✓ pass 0\.90/);
  await terminal.sees('Wrote work.txt.');
  // A digit only selects, so one pressed out of habit accepts nothing.
  terminal.press('1');
  await terminal.sees('› 1  Accept');
  terminal.press('3', KEY.enter);
  await terminal.sees('In your own words');
  terminal.press('Treat empty input as a no-op', KEY.enter);
  await terminal.sees('✓ accepted');

  const [first, second] = project.calls('actor');
  expect(first.brief).not.toContain('Treat empty input as a no-op');
  expect(second.brief).toMatch(/## From the operator[\s\S]*Treat empty input as a no-op/);
  expect(second.brief).toContain('breaks on empty input');
});

test('a second opinion joins the jury on the chosen agent, and the first reviews stand', async () => {
  const project = makeProject({ cast: dissent });
  const terminal = project.open(RUN);

  await terminal.sees('paused: judges disagree');
  terminal.press('e', 's');
  await terminal.sees('Which agent?');
  terminal.press(/(\d) {2}understudy/.exec(terminal.text())[1], 'wise', KEY.enter);
  await terminal.sees(/jury ✓✗✓ ── meta ✓ ── \[gate\][\s\S]*GATE would block/);

  expect(
    project
      .calls()
      .map(({ role }) => role)
      .sort(),
  ).toEqual(['actor', 'adversarial', 'meta', 'meta', 'standard', 'standard-2']);
  expect(project.calls('standard-2')).toMatchObject([{ job: 'judge', model: 'wise' }]);
  // It gets the disputed finding, and not the vote.
  expect(project.calls('standard-2')[0].brief).toContain('work.txt:1 breaks on empty input');
  expect(project.calls('standard-2')[0].brief).not.toContain('gives 0.4');
});

test('a reassigned role and a note apply from the next turn', async () => {
  const project = makeProject({ cast: dissent });
  const terminal = project.open(RUN);

  await terminal.sees('paused: judges disagree');
  terminal.press('e', 'r', '1');
  await terminal.sees('Which agent?');
  terminal.press(/(\d) {2}understudy/.exec(terminal.text())[1], 'stronger', KEY.enter);
  await terminal.sees('actor is played by understudy stronger');
  terminal.press('n', 'Keep it short', KEY.enter);
  await terminal.sees('Noted for the next brief of actor');
  terminal.press('p');
  await terminal.sees('✓ accepted');

  expect(project.calls('actor')[1]).toMatchObject({
    model: 'stronger',
    brief: expect.stringContaining('Keep it short'),
  });
});

test('pause lets the turn finish, freeze stops it now, and retry starts it again', async () => {
  const project = makeProject({ cast: { actor: (turn) => turn.cue('work') } });
  const terminal = project.open(RUN);
  await terminal.sees('actor begins iteration 1');
  await terminal.sees(/working \d+s ♥ \d+s/);
  // The clocks go on with no event.
  await terminal.sees(/working \d+s ♥ ([2-9]|\d\d)s/);

  terminal.press('r', 'r');
  await project.untilCalls('actor', 2);
  expect(isRunning(project.calls('actor')[0].pid)).toBe(false);
  terminal.press('f');
  await terminal.sees('■ frozen');
  terminal.press('f', 'p');
  await terminal.sees('pausing after this turn');
  project.cue('work');
  await terminal.sees('paused before jury');
  terminal.press('p');
  await terminal.sees('✓ accepted');
});

test('with no gate waiting, the override key holds the next one; a break of never lets dissent through', async () => {
  const project = makeProject({ cast: { ...dissent, actor: (turn) => turn.cue(`work-${turn.iteration}`) } });
  const terminal = project.open(RUN);
  await terminal.sees('actor begins iteration 1');

  terminal.press('b', 'n');
  await terminal.sees('Gates will take effect without waiting');
  project.cue('work-1');
  await terminal.sees('actor begins iteration 2');
  terminal.press('o');
  await terminal.sees('The run will wait at the next gate');
  project.cue('work-2');
  await terminal.sees('paused at the gate');
});

test('a disabled key says why, and help lists the keys', async () => {
  const terminal = makeProject().open([...RUN, '--step']);
  await terminal.sees('paused before actor');

  terminal.press('d');
  await terminal.sees('There is no candidate yet');
  terminal.press('?');
  await terminal.sees(/s +Step: release one turn/);
  terminal.press(KEY.escape);
  await terminal.seesNo('Step: release');
});

test('a failed judge opens the inbox with its last words, and the run can go on without the seat', async () => {
  const project = makeProject({
    config: { tribunal: { judge_types: ['standard', 'adversarial', 'security'] } },
    cast: {
      security: () => {
        console.error('out of cheese');
        process.exit(7);
      },
    },
  });
  const terminal = project.open([...RUN, '--pause-on', 'never']);

  await terminal.sees(/security gave no result.*7[\s\S]*out of cheese[\s\S]*⏎ answer/);
  terminal.press('3', KEY.enter);
  await terminal.sees('✓ accepted');
  await terminal.sees(/overall +█+░+ 0\.90/);
});

test('when the iterations run out, the operator can take the best candidate', async () => {
  const project = makeProject({ cast: { judge: (turn) => turn.verdict(turn.iteration === 1 ? 0.6 : 0.3) } });
  const terminal = project.open([...RUN, '--max-iterations', '2']);

  await terminal.sees(/Take the best candidate \(iteration 1\)[\s\S]*⏎ answer/);
  terminal.press('2', KEY.enter);
  await terminal.sees('✓ overridden');
  expect(project.read('work.txt')).toBe('iteration 1\n');
});

test('a check that is red from the start can be made advisory', async () => {
  const project = makeProject();
  const terminal = project.open([...RUN, '--check', 'echo old failure; exit 1']);

  await terminal.sees(/fails before any work is done[\s\S]*old failure[\s\S]*⏎ answer/);
  terminal.press('2', KEY.enter);
  await terminal.sees('✓ accepted');
  await terminal.sees('exit 1, advisory');
});
