import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY, MOUSE } from '../support/terminal.ts';

test('a replay shows panes, scores and my override in their order, seeks both ways, and changes nothing', async () => {
  const project = makeProject({ cast: { adversarial: (turn) => turn.verdict(0.4) } });
  await project.run('--pause-on', 'gate');
  await project.enbanc('override', 'pass', '--reason', 'Good enough for now');
  await project.enbanc('resume', '--headless');
  const journal = project.events();

  const terminal = project.open(['replay', '--paused']);
  await terminal.sees(/replay[\s\S]*Getting ready[\s\S]*‖ 1×/);
  terminal.press(']');
  await terminal.sees(/actor ●[\s\S]*actor started/);
  expect(terminal.text()).not.toContain('actor begins');
  terminal.press(']');
  await terminal.sees(/actor begins iteration 1[\s\S]*actor done/);

  terminal.press('+', '+', '+', '+', '+', ' ');
  await terminal.sees(/✓ overridden[\s\S]*✗\.40[\s\S]*‖ 32×/);
  terminal.press('[', '[');
  await terminal.sees('overrode iteration 1 to pass: Good enough for now');
  terminal.press('v', KEY.enter);
  await terminal.sees('+iteration 1');
  terminal.press('o');
  await terminal.sees('This is a replay: it changes nothing.');

  terminal.press(MOUSE.press({ x: 0, y: 39 }));
  await terminal.sees('Getting ready');
  expect(terminal.text()).not.toMatch(/begins iteration|Diff/);
  terminal.press('q');
  expect((await terminal.exited).code).toBe(0);
  expect(project.events()).toEqual(journal);
});
