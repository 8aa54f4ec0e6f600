import { expect, test } from 'vitest';
import { Emulator } from '../../../runners/terminal/emulator.ts';

const SIZE = { cols: 20, rows: 3 };

test('a query is answered at once, with nobody looking', () => {
  const pane = new Emulator(SIZE, 10);
  const replies = [];
  pane.connect({ write: (reply) => replies.push(reply), resize() {} });

  pane.write('abc\x1b[6n');
  expect(replies).toEqual(['\x1b[1;4R']);
});

test('a line keeps its number while older ones fall out of the scrollback', () => {
  const pane = new Emulator(SIZE, 5);
  for (const letter of 'abcdefghijkl') pane.write(`${letter}\r\n`);

  expect(pane.lineRange).toEqual({ oldest: 5, live: 10 });
  expect(String.fromCharCode(pane.row(6).words[0] & 0xff)).toBe('g');
  expect(pane.row(4)).toBeNull();
});

test('a full-screen program that dies leaves the pane usable', () => {
  const pane = new Emulator(SIZE, 10);
  const disconnect = pane.connect({ write() {}, resize() {} });
  pane.write(
    'before\r\n\x1b[?1049h\x1b[?25l\x1b[?1h\x1b[?2004h\x1b[?1000h\x1b[?1006hfull screen\x1b]0;unfinished',
  );

  disconnect();
  pane.write('after');
  expect(pane.text()).toBe('before\nafter');
  expect(pane.inputModes).toEqual({ applicationCursor: false, bracketedPaste: false, mouse: false });
  expect(pane.cursor.visible).toBe(true);
});
