import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { widthOf } from '../../ui/style/width.ts';
import { makeProject, readLines } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const MARGIN = 20;

const cast = {
  actor: (turn) =>
    turn.write('slug.js', `export const slug = (title) => title.toLowerCase(); // ${'長い'.repeat(40)}\n`),
  security: (turn) =>
    turn.verdict(0.4, {
      findings: [{ text: 'Keeps "../" in a title', blocking: true, file: 'slug.js', line: 1 }],
    }),
};

/** A run that waits at its gate, with a clock that ticked once for each event. */
async function waitingRun(judges) {
  const project = makeProject({ cast, config: { tribunal: { judge_types: judges } } });
  await project.run('--pause-on', 'gate', '--check', 'test -f README.md');
  const path = join((await project.status()).records, 'journal.jsonl');
  const events = readLines(path).map((event) => ({ ...event, at: new Date(event.seq * 1000).toISOString() }));
  const timeless = (key, value) => (key === 'elapsedMs' || key === 'durationMs' ? 2000 : value);
  writeFileSync(path, events.map((event) => `${JSON.stringify(event, timeless)}\n`).join(''));
  expect(readFileSync(path, 'utf8')).toContain('gate.reached');
  return project;
}

test('the cockpit, the inspector and the diff look as they did when they were last looked at', async () => {
  const project = await waitingRun(['standard', 'adversarial', 'security']);
  const terminal = project.open(['resume'], { cols: 120, rows: 40 });
  const keeps = async (name, lastToCome) => {
    await terminal.sees(lastToCome);
    const frame = terminal
      .text()
      .replace(/(?<=write-work-down-)\w{4}/, 'xxxx')
      .replace(/(?<=, turn )\d/, 'N');
    await expect(`${frame}\n`).toMatchFileSnapshot(`frames/${name}.txt`);
  };

  await keeps('cockpit-120x40', /meta begins[\s\S]*q leave/);
  terminal.press('v');
  await keeps('inspector-120x40', 'its line');
  terminal.resize({ cols: 80, rows: 24 });
  terminal.press(KEY.enter);
  await keeps('diff-80x24', /Keeps[\s\S]*╰─{78}╯\n.*\n.*⏎ judge/);
  terminal.press('d', '4');
  await keeps('cockpit-80x24', /┏ 4 security[\s\S]*security begins/);
});

test('with twelve roles, no line of any screen is wider than the terminal, and every role can be seen', async () => {
  const judges = ['security', ...Array.from({ length: 9 }, (_, index) => `a-judge-with-a-name-${index}`)];
  const project = await waitingRun(judges);
  const terminal = project.open(['resume'], { cols: 80, rows: 24, margin: MARGIN });
  await terminal.sees('paused');

  // The sizes only grow, since a frame that is on its way during a resize has the old width.
  for (const [cols, rows] of [
    [80, 24],
    [110, 24],
    [120, 40],
    [200, 50],
    [300, 80],
  ]) {
    terminal.resize({ cols, rows });
    const screens = [
      ['2', /\b12\b[\s\S]*q leave/],
      ['v', new RegExp(`╰.{${cols - 2}}╯[\\s\\S]*its line`)],
      ['d', /Diff[\s\S]*長い/],
      ['?', 'Step: release'],
      ['e', 'Second opinion'],
    ];
    for (const [key, sign] of screens) {
      terminal.press(key);
      await terminal.sees(sign);
      const tooWide = () =>
        terminal
          .text()
          .split('\n')
          .filter((line) => widthOf(line) > cols);
      await expect.poll(tooWide).toEqual([]);
    }
    terminal.press(KEY.escape);
    await terminal.seesNo('Second opinion');
  }
});
