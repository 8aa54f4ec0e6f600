import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { KEY } from '../support/terminal.ts';

const RUN = ['run', 'Write the work down', '--yes'];

test('while typing into a pane, every key goes to the agent until Ctrl+]', async () => {
  const project = makeProject({
    cast: {
      actor: async (turn) => {
        process.on('SIGINT', () => console.log('got Ctrl+C'));
        console.log('your name?');
        turn.write('name.txt', await turn.readLine());
        console.log('thanks');
        await turn.cue('finish');
      },
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees('your name?');

  terminal.press(KEY.enter);
  await terminal.sees('Typing into actor');
  terminal.press(KEY.ctrlC);
  await terminal.sees('got Ctrl+C');
  terminal.press('qps 日本', KEY.enter);
  await terminal.sees('thanks');
  project.cue('finish');
  await terminal.sees('keys go nowhere');
  terminal.press(KEY.leavePane);
  await terminal.sees('✓ accepted');

  expect(project.read('name.txt')).toBe('qps 日本');
  expect(project.events().filter(({ type }) => type.startsWith('operator.'))).toEqual([]);
});

test('vim works in a pane, arrow keys and Escape included', async () => {
  const project = makeProject({
    files: { 'poem.txt': 'first\nsecond\n' },
    cast: { actor: (turn) => void turn.sh('vim -u NONE -N -i NONE -n poem.txt') },
  });
  const terminal = project.open(RUN);
  await terminal.sees(/┃ second[\s\S]*┃ ~/);

  terminal.press(KEY.enter, KEY.down, 'A line');
  await terminal.sees('second line');
  terminal.press(KEY.escape);
  await terminal.seesNo('-- INSERT --');
  terminal.press(':wq', KEY.enter, KEY.leavePane);
  await terminal.sees('✓ accepted');

  expect(project.read('poem.txt')).toBe('first\nsecond line\n');
});

test('colours come through, and wide characters leave every border in its column', async () => {
  const project = makeProject({
    cast: {
      actor: async (turn) => {
        console.log('\x1b[31mred\x1b[0m \x1b[1;38;2;1;2;3mexact\x1b[0m');
        for (const byte of Buffer.from(`${'日本語'.repeat(30)}\n⚠️ 👨‍👩‍👧 é done\n`)) {
          process.stdout.write(Buffer.of(byte));
        }
        await turn.cue('never');
      },
    },
  });
  const terminal = project.open(RUN, { cols: 80, rows: 24 });
  const rightEdge = () =>
    Array.from({ length: 14 }, (_, row) =>
      terminal.screen.buffer.active
        .getLine(row + 3)
        .getCell(terminal.screen.cols - 1)
        .getChars(),
    ).join('');

  await terminal.sees('é done');
  expect(terminal.cellOf('red').getFgColor()).toBe(1);
  expect(terminal.cellOf('exact').getFgColor()).toBe(0x010203);
  expect(rightEdge()).toBe('┃'.repeat(14));
  terminal.resize({ cols: 61, rows: 24 });
  await expect.poll(rightEdge).toBe('┃'.repeat(14));
});

test('the agent learns its size on a resize and a zoom', async () => {
  const project = makeProject({
    cast: {
      actor: async (turn) => {
        const report = () => console.log(`size ${process.stdout.columns}x${process.stdout.rows}`);
        process.stdout.on('resize', report);
        report();
        await turn.cue('never');
      },
    },
  });
  const terminal = project.open(RUN);

  await terminal.sees('size 75x31');
  terminal.press('z');
  await terminal.sees('size 117x32');
  terminal.resize({ cols: 80, rows: 24 });
  await terminal.sees('size 77x16');
});

test('scrollback stays in place while output goes on, and the last line survives the exit', async () => {
  const project = makeProject({
    cast: {
      actor: async (turn) => {
        for (let line = 1; line <= 100; line++) console.log(`early ${line}.`);
        await turn.cue('more');
        turn.sh('seq -f "late %g." 1500');
      },
    },
  });
  const terminal = project.open([...RUN, '--step']);
  await terminal.sees('paused before actor');
  terminal.press('s');
  await terminal.sees('early 100.');

  terminal.press(KEY.home);
  await terminal.sees(/early 1\.[\s\S]*scrolled back/);
  project.cue('more');
  await terminal.sees('paused before jury');
  expect(terminal.text()).toContain('early 1.');
  terminal.press(KEY.end);
  await terminal.sees('late 1500.');
});

test('control sequences in a pane, a finding or the task never reach the real terminal', async () => {
  const project = makeProject({
    cast: {
      actor: () => console.log('\x1b]0;stolen title\x07\x1b]52;c;c3RvbGVu\x07\x1b[?1003h'),
      adversarial: (turn) =>
        turn.verdict(0.3, {
          findings: [{ text: 'bad \x1b]0;stolen title\x07\x9b2J thing', blocking: true }],
        }),
    },
  });
  const terminal = project.open(['run', 'task \x1b]0;stolen title\x07', '--yes']);
  await terminal.sees('judges disagree');
  terminal.press('v');
  await terminal.sees(/Verdicts[\s\S]*bad.*thing/);

  const { stdout: logs } = await project.enbanc('logs');
  expect(logs).not.toMatch(/(?!\n)\p{Cc}/u);
  expect(terminal.titles.filter((title) => !/^[a-z ]+ - enbanc task-0-stolen-\w+$/.test(title))).toEqual([]);
  expect(terminal.copied).toEqual([]);
  // The one bell is the cockpit's own, for the gate that waits.
  expect(terminal.bells()).toBe(1);
  expect(terminal.raw()).not.toContain('\x9b');
  expect(terminal.raw()).not.toContain('[?1003h');
});

test.each([
  ['quiet', { quiet: '1s', stall: '1h' }],
  ['stalled', { quiet: '1s', stall: '2s' }],
])('a silent agent shows as %s', async (state, limits) => {
  const project = makeProject({ config: { limits }, cast: { actor: (turn) => turn.cue('never') } });

  await project.open(RUN).sees(new RegExp(`1 actor.* ${state} \\d+s`));
  await project.untilStatus({
    roles: expect.arrayContaining([expect.objectContaining({ role: 'actor', state })]),
  });
});
