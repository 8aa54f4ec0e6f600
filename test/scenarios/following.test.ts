import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes', '--pause-on', 'gate'];

test('a dialog follows the run: it offers a gate that arrives, passes none unseen, and keeps my text', async () => {
  const project = makeProject({
    cast: {
      actor: (turn) => turn.cue(`work-${turn.iteration}`),
      adversarial: (turn) => turn.verdict(turn.iteration / 10),
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees('actor begins');
  terminal.press('e');
  await terminal.sees('no gate is waiting');
  project.cue('work-1');
  await terminal.sees('Decide myself, with every position');
  terminal.press(KEY.escape);
  await terminal.seesNo('Decide myself');

  terminal.press('o', 'p', 'good enough');
  await terminal.sees(/Pass iteration 1[\s\S]*good enough/);
  await project.enbanc('continue');
  await terminal.sees('The gate no longer waits');
  terminal.press(KEY.enter, ' for me');
  await terminal.sees('good enough for me');
  project.cue('work-2');
  await terminal.sees(/Pass iteration 2[\s\S]*moved on[\s\S]*I have read what changed/);
  terminal.press(KEY.enter);
  await terminal.sees('⏎ confirm');
  expect(project.events('operator.overrode')).toEqual([]);

  terminal.press(KEY.escape);
  await terminal.seesNo('Pass iteration');
  terminal.press('o', 'p', '\x19', KEY.enter);
  await terminal.sees('✓ overridden');
  expect(await project.status()).toMatchObject({ iteration: 2 });
  expect(project.events('operator.overrode')).toMatchObject([{ reason: 'good enough for me' }]);
});

test('on a Russian keyboard I comment on a kept and a removed line, with the cursor at my caret', async () => {
  const project = makeProject({
    files: { 'list.txt': 'one\ntwo\nthree\n' },
    cast: {
      actor(turn) {
        turn.write('list.txt', 'one\n');
        return 'Shortened the list.';
      },
    },
  });
  const terminal = project.open(RUN, { cols: 80, rows: 24 });
  await terminal.sees('The gate waits');
  terminal.press('в');
  await terminal.sees('-three');
  terminal.press('#');
  await terminal.sees('Move the cursor to a line of code');

  terminal.press('о', '№', 'да 長い', KEY.left);
  await terminal.sees(/Comment on list\.txt:1[\s\S]*› да 長い/);
  const { x, y } = terminal.placeOf('да');
  const cursor = () => [terminal.screen.buffer.active.cursorX, terminal.screen.buffer.active.cursorY];
  await expect.poll(cursor).toEqual([x + 5, y]);
  terminal.press(KEY.enter);
  await terminal.sees(/› +1 +one.*\n.*✗ operator: да 長い \[c-1\]/);

  terminal.press(KEY.end, '#', 'keep it', KEY.enter);
  await terminal.sees(/\[c-1\].*\n.*operator: About the removed line "three": keep it/);
  expect((await project.status()).findings).toMatchObject([
    { file: 'list.txt', line: 1, raised_by: ['operator'] },
    { file: 'list.txt', line: 1, blocking: true },
  ]);
});

test('while the first checks run, the cockpit says so', async () => {
  const project = makeProject();
  const check = `until test -f ${project.stage}/cue-checked; do sleep 0.05; done`;
  const terminal = project.open([...RUN, '--check', check]);
  await terminal.sees(/✓ Take a snapshot[\s\S]*● Copy the project, and check it: until .*\ds/);
  project.cue('checked');
  await terminal.seesNo('Setting up');
});

test('an answer that is refused comes back with its text, for me to mend', async () => {
  const project = makeProject({ cast: { actor: (turn) => void turn.sh('sleep 1') } });
  const terminal = project.open([...RUN, '--time-limit', '1s']);
  await terminal.sees('1-9 select');
  terminal.press('1', KEY.enter, '8 huors', KEY.enter);
  await terminal.sees(/› 8 huors[\s\S]*\n ! .*8 huors/);
});
