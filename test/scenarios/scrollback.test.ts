import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY, MOUSE } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes'];

test('I search a pane, and copy lines from it with keys', async () => {
  const project = makeProject({
    cast: {
      async actor(turn) {
        for (let line = 1; line <= 300; line++)
          console.log(line % 100 === 7 ? `日本 Error ${line}` : `line ${line}`);
        console.log(`long ${'x'.repeat(150)} end`);
        await turn.cue('finish');
      },
    },
  });
  const terminal = project.open(RUN, { cols: 80, rows: 24 });
  await terminal.sees('x end');

  terminal.press('y', 'y');
  await expect.poll(() => terminal.copied).toEqual([`long ${'x'.repeat(150)} end`]);
  terminal.press('/', 'error', KEY.enter);
  await terminal.sees(/Error 207[\s\S]*scrolled back/);
  terminal.press('n');
  await terminal.sees('Error 107');
  // The line is chosen, so the match stands out by not being reversed.
  expect(
    [terminal.cellOf('Error 107').isInverse(), terminal.cellOf(' 107').isInverse()].map(Boolean),
  ).toEqual([false, true]);
  terminal.press(' ', 'j', 'j', 'y');
  await terminal.sees('Copied 3 lines.');
  expect(terminal.copied[1]).toBe('日本 Error 107\nline 108\nline 109');

  terminal.press('/', 'nowhere', KEY.enter);
  await terminal.sees('"nowhere" is not here.');
  expect(project.events('operator.noted')).toEqual([]);
});

test('the mouse chooses a pane, scrolls it, copies from it, and opens the scores', async () => {
  const project = makeProject({
    cast: {
      standard() {
        for (let line = 1; line <= 100; line++) console.log(`probe ${line} holds`);
      },
    },
  });
  const terminal = project.open([...RUN, '--pause-on', 'gate'], { cols: 160, rows: 40 });
  await terminal.sees(/paused at the gate[\s\S]*probe 100 holds/);

  const { x, y } = terminal.placeOf('probe 99 holds');
  const [from, to] = [
    { x: x + 6, y },
    { x: x + 8, y: y + 1 },
  ];
  terminal.press(MOUSE.press(from), MOUSE.drag(to), MOUSE.release(to));
  await terminal.sees(/┏ 2 standard[\s\S]*Copied 2 lines/);
  expect(terminal.copied).toEqual(['99 holds\nprobe 100']);

  terminal.press(MOUSE.wheelUp(from).repeat(40));
  await terminal.sees('probe 1 holds');
  terminal.press(MOUSE.press(terminal.placeOf('SCORES')));
  await terminal.sees(/Verdicts[\s\S]*standard +✓ pass 0\.90/);
});

test('a program that asks for the mouse gets it in its own coordinates, and a paste whole', async () => {
  const project = makeProject({
    cast: {
      async actor(turn) {
        process.stdin.setRawMode(true);
        process.stdin.on('data', (bytes) => console.log(JSON.stringify(bytes.toString())));
        console.log('\x1b[?1000;1006;2004hlistening');
        await turn.cue('finish');
      },
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees('listening');
  terminal.press(KEY.enter, MOUSE.press({ x: 6, y: 4 }));
  await terminal.sees('"\\u001b[<0;5;2M"');
  terminal.press('\x1b[200~q\rp\x1b[201~');
  await terminal.sees('"\\u001b[200~q\\rp\\u001b[201~"');
});
