import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { openFolder } from '../support/repository.ts';
import { KEY } from '../support/terminal.ts';

test('in the demo the operator approves a command, opens the human gate, and finishes after the second cycle', async () => {
  const project = makeProject();
  const terminal = project.open(['demo', 'triad', '--yes']);

  await terminal.sees('reviewer wants to run: node --check src/duration.js');
  await terminal.sees('⏎ answer');
  terminal.press('1', KEY.enter);

  await terminal.sees('Cycle 1 is closed and committed.');
  await terminal.sees('Add formatDuration, with a test.');
  await terminal.sees('⏎ answer');
  terminal.press(KEY.escape);
  await terminal.sees(/fixes\s+1 of 3/);
  terminal.press('i', '1', KEY.enter);

  await terminal.sees('Cycle 2 is closed and committed.');
  await terminal.sees('⏎ answer');
  terminal.press('2', KEY.enter);
  await terminal.sees('✓ accepted');
  terminal.press('q');
  expect((await terminal.exited).code).toBe(0);

  expect(project.events('command.judged')).toMatchObject([{ role: 'reviewer', allowed: true }]);
  expect(project.events('gate.decided').map(({ passed }) => passed)).toEqual([false, true, true]);
  const sample = openFolder(project.events('run.started')[0].plan.repository.root);
  expect(sample.git('log', '--format=%s', '--', 'src')).toBe('Add formatDuration\nAdd parseDuration\nSample');
});
