import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const RUN = ['run', 'Write the work down', '--yes', '--pause-on', 'gate'];

test('my keys and my theme apply, and another theme is a key away', async () => {
  const project = makeProject({
    config: { keys: { pause: 'ctrl+g' }, ui: { theme: 'mine.toml', mouse: false }, notify: { bell: false } },
    files: { 'mine.toml': 'base = "dark"\nbackground = "#010203"\n' },
  });
  const terminal = project.open(RUN);
  await terminal.sees(/Ctrl\+G lets it pass[\s\S]*Ctrl\+G continue/);
  expect(terminal.cellOf('actor begins').getBgColor()).toBe(0x010203);
  expect([terminal.screen.modes.mouseTrackingMode, terminal.bells()]).toEqual(['none', 0]);

  terminal.press('p', 'T', '3');
  await terminal.sees(/paused at the gate[\s\S]*theme = "light"/);
  await expect.poll(() => terminal.cellOf('actor begins').getBgColor()).toBe(0xfbfaf7);
  terminal.press('\x07');
  await terminal.sees('✓ accepted');
});

test('a plain terminal gets no colour and nothing but ASCII, and still tells a pass from a fail', async () => {
  const project = makeProject({
    env: { NO_COLOR: '1', LANG: 'C' },
    config: { ui: { theme: 'dark' } },
    cast: { adversarial: (turn) => turn.verdict(0.4) },
  });
  const terminal = project.open(RUN);
  await terminal.sees(/jury \+x[\s\S]*v verdicts/);
  terminal.press('?');
  await terminal.sees(/Enter +Type into the pane/);

  expect(terminal.raw()).toMatch(/^\p{ASCII}+$/u);
  expect(terminal.raw()).not.toMatch(/\[[\d;]*;(3\d|4\d|9\d|10\d)(;[\d;]*)?m/);
});

test('a key that clashes stops a new run, and does not lock me out of one that has begun', async () => {
  const project = makeProject();
  const config = project.read('enbanc.toml');
  const clash = `${config}\n[keys]\npause = "s"\n`;
  project.write({ 'enbanc.toml': clash });
  expect(await project.run()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('both step and pause'),
  });
  expect(existsSync(project.home)).toBe(false);

  project.write({ 'enbanc.toml': config });
  await project.run('--step', '--detach');
  project.write({ 'enbanc.toml': clash });
  await project.open(['attach'], { cols: 200, rows: 40 }).sees(/both step and pause[\s\S]*p continue/);
});
