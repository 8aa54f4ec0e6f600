import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

test('a task of several lines survives a refusal and a change of mind, and starts a run', async () => {
  const project = makeProject();
  const config = project.read('enbanc.toml');
  const terminal = project.open([], { cols: 80, rows: 24 });
  await terminal.sees('Start a new run here');
  terminal.press('n');
  await terminal.sees('What should the agents do?');
  terminal.press('Tidy\n', '\x1b[200~the shed\rand the yard\x1b[201~', KEY.up, KEY.up, ' up');

  project.write({ 'enbanc.toml': `chekcs = []\n${config}` });
  terminal.press(KEY.enter);
  await terminal.sees(/Tidy up[\s\S]*the shed[\s\S]*"checks"\?/);
  project.write({ 'enbanc.toml': config });
  terminal.press(KEY.enter);
  await terminal.sees('ready to start');
  terminal.press(KEY.escape);
  await terminal.sees(/New run[\s\S]*and the yard/);

  terminal.press(KEY.tab, KEY.tab, KEY.right, KEY.enter);
  await terminal.sees('ready to start');
  terminal.press(KEY.enter);
  await terminal.sees(/✓ accepted[\s\S]*The work is on enbanc\/tidy-up/);
  expect(project.calls('actor')[0].brief).toContain('Tidy up\nthe shed\nand the yard');
});

test('home follows a run from elsewhere, says what it waits for, replays it and attaches to it', async () => {
  const project = makeProject({
    cast: {
      async actor(turn) {
        await turn.cue('ask');
        return 'BLOCKED: which database?';
      },
    },
  });
  const terminal = project.open([]);
  await terminal.sees('no run yet');
  await project.run('--detach');
  await terminal.sees(/● running +Write the work down.*\n +actor at work/);
  project.cue('ask');
  await terminal.sees(/● needs you.*\n +actor cannot go on: which database\?/);

  terminal.press(KEY.down, 'r');
  await terminal.sees(/^ replay/);
  terminal.press('q');
  await terminal.sees(/› ● needs you[\s\S]*⏎ attach/);
  terminal.press(KEY.enter);
  await terminal.sees(/Inbox · blocked[\s\S]*⏎ answer/);
  terminal.press('q', 's');
  await terminal.sees(/› ■ stopped[\s\S]*c resume/);
});

test('home finds a checklist, and the launch screen lists all 200 tasks and saves the cap of each', async () => {
  const boxes = Array.from({ length: 200 }, (_, index) => `- [ ] Chore number ${index + 1}\n`);
  const project = makeProject({
    cast: { actor: (turn) => turn.cue('never') },
    files: { 'docs/tasks.md': boxes.join('') },
  });
  const terminal = project.open([], { cols: 80, rows: 24 });
  await terminal.sees('Work through a queue');
  terminal.press('u');
  await terminal.sees('1  docs/tasks.md');
  terminal.press(KEY.enter);
  await terminal.sees(/200 tasks, 1 at a time[\s\S]*↓ more/);
  terminal.press(KEY.end);
  await terminal.sees(/200 +Chore number 200\n ⏎ start/);

  terminal.press(KEY.home, 'l', '\x7f', '2', KEY.enter, 's');
  await terminal.sees(/2 iterations for each task[\s\S]*✓ Saved/);
  expect(project.read('enbanc.toml')).toContain('[tribunal]\nmax_iterations = 2');
  terminal.press(KEY.enter);
  await project.untilCalls('actor', 1);
  terminal.press('q', 'd');
  await terminal.sees(/1 running, 199 pending\n +░{10} 0 of 200 tasks passed/);
});
