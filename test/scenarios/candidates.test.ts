import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

test('I watch three authors, compare their diffs, and pick another: at the question, and after the run', async () => {
  const project = makeProject({
    cast: {
      async work(turn) {
        await turn.cue('work');
        turn.write('work.txt', `by ${turn.model}\n`);
        return 'Done.';
      },
      compare: ({ brief }) => ({
        why: 'Neat.',
        better: brief.split('## Change B')[0].includes('by neat') ? 'A' : 'B',
      }),
    },
  });
  const flags = ['--candidates', 'cast:plain,cast:neat,cast:broken', '--check', '! grep -qs broken work.txt'];
  const terminal = project.open(['run', 'Write the work down', '--yes', '--pause-on', 'gate', ...flags]);
  await terminal.sees(/1 cast plain[\s\S]*at work[\s\S]*2 cast neat[\s\S]*3 cast broken/);
  expect(terminal.text()).toMatch(/1 actor-1[\s\S]*2 actor-2[\s\S]*3 actor-3/);
  project.cue('work');

  await terminal.sees(
    /checks ✓✓✗[\s\S]*2 cast neat +◆ proposed[\s\S]*prefer 2 to 1[\s\S]*3 drops out[\s\S]*c compare/,
  );
  // A candidate's key is its own number, whichever one is proposed.
  terminal.press('2');
  await terminal.sees(/1 +Take 1 instead[\s\S]*› 2 +Go on with 2[\s\S]*4 +Stop the run/);
  await project.enbanc('break', 'never');
  terminal.press('c');
  await terminal.sees(/\+by plain +│ +1 \+by neat/);
  terminal.press('1', 'W', 'p');
  await terminal.sees(/✓ accepted[\s\S]*1 cast plain +◆ your pick/);
  expect(project.read('work.txt')).toBe('by plain\n');

  for (const command of ['status', 'report'])
    expect((await project.enbanc(command)).stdout).toMatch(/You have picked 1\. Before that:/);

  expect((await project.enbanc('logs')).stdout).toContain('candidate 2: 1 file for review');

  terminal.resize({ cols: 80, rows: 24 });
  await terminal.sees(/C commit.*d diff {2}\?/);
  terminal.press('c', 'W');
  await terminal.sees(/\+by plain[\s\S]*gone on with candidate 1 already/);
  terminal.press(KEY.enter, KEY.right);
  await terminal.sees(/Diff · candidate 2[\s\S]*\+by neat[\s\S]*←→ candidate/);
  expect(terminal.text()).not.toContain('finding');
  terminal.press(KEY.escape);
  await terminal.sees(/Candidates · 2 of 3[\s\S]*\+by neat/);
  expect(terminal.text()).not.toContain('+by plain');
  terminal.press('W', 'p');
  await terminal.sees(/iteration 3.*✓ accepted/);
  expect(project.read('work.txt')).toBe('by neat\n');

  terminal.press('P');
  await terminal.sees(/Only committed work is pushed[\s\S]*\bC\./);
});
