import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Emulator } from '../../../runners/terminal/emulator.ts';

const SIZE = { cols: 24, rows: 5 };
const SCROLLBACK = 30;

const plain = fc.constantFrom(
  ...['text ', 'a line that is longer than the screen is wide', '漢é°', '\t', '\r', '\r\n', '\r\n', '\x1b[K'],
  ...['31', '39', '1', '22', '44', '49', '38;2;1;2;3', '38;5;200', '0', ''].map((style) => `\x1b[${style}m`),
);
/** Each makes a flood end, and some change what plain text does afterwards. */
const other = fc.constantFrom(
  ...[
    '\x1b[6n',
    '\u009b6n',
    '\x1b[?2004h',
    '\x1b[?7l',
    '\x1b[?7h',
    '\x1b[4h',
    '\x1b(0',
    '\x1b(B',
    '\n',
    '\x1b[H',
  ],
  ...['\x1b[2;4r', '\x1b[r', '\x1b[?1049h', '\x1b[?1049l', '\x1b]0;never ended', '\x07', '\x1b[>4;2m'],
);
const stretch = fc.record({
  line: fc.array(plain, { minLength: 1, maxLength: 6 }),
  once: fc.array(plain, { maxLength: 3 }),
  bytes: fc.constantFrom(300, 3000, 70_000),
  other: fc.array(other, { maxLength: 2 }),
});

function numbered(line, bytes) {
  let text = '';
  for (let number = 0; text.length < bytes; number++) text += `${line}${number}\r\n`;
  return text;
}

function open() {
  const emulator = new Emulator(SIZE, SCROLLBACK);
  const answers = [];
  emulator.connect({ write: (answer) => answers.push(answer), resize() {} });
  return { emulator, answers };
}

function screenOf({ emulator }) {
  const { cursor, row } = emulator.liveScreen();
  return { cursor, rows: Array.from({ length: SIZE.rows }, (_, offset) => row(offset).words.join()) };
}

function allOf({ emulator, answers }) {
  const { oldest, live } = emulator.lineRange;
  const lines = Array.from({ length: live + SIZE.rows - oldest }, (_, index) => oldest + index);
  const cells = lines.map((line) => emulator.row(line).words.join());
  return { answers, cells, text: emulator.text(), cursor: emulator.cursor, modes: emulator.inputModes };
}

/** An emulator that gets its output in small pieces sees no flood, and parses all of it. */
function compare(output, chunkBytes, framesEvery) {
  const [skipping, whole] = [open(), open()];
  const bytes = Buffer.from(output);
  for (let count = 0; count * chunkBytes < bytes.length; count++) {
    const chunk = bytes.subarray(count * chunkBytes, (count + 1) * chunkBytes);
    skipping.emulator.write(chunk);
    whole.emulator.write(chunk.subarray(0, 1000));
    for (let at = 1000; at < chunk.length; at += 1000) whole.emulator.write(chunk.subarray(at, at + 1000));
    expect(skipping.answers).toEqual(whole.answers);
    if (count % framesEvery === 0) expect(screenOf(skipping)).toEqual(screenOf(whole));
  }
  expect(allOf(skipping)).toEqual(allOf(whole));
  return { skipping, whole };
}

test('a flood leaves the screen, the scrollback, the modes and the answers of a terminal that parses it all', () => {
  const parts = [fc.array(stretch, { minLength: 1, maxLength: 4 }), fc.integer({ min: 1024, max: 4096 })];
  fc.assert(
    fc.property(...parts, fc.constantFrom(1, 7, 1000), (stretches, chunkBytes, framesEvery) => {
      const texts = stretches.map(
        ({ line, once, bytes, other }) => once.join('') + numbered(line.join(''), bytes) + other.join(''),
      );
      compare(numbered('before ', 66_000) + texts.join(''), chunkBytes, framesEvery);
    }),
    { numRuns: 25 },
  );
});

test('most of a long flood is never parsed, and a style from its start still holds at its end', () => {
  const lines = numbered('\x1b[32mline\x1b[39m of the log ', 1_200_000);
  const output = `${numbered('before ', 90_000)}\x1b[1;44m${lines}the end`;
  const { skipping, whole } = compare(output, 4096, 100);
  expect(skipping.emulator.lineRange.oldest).toBeLessThan(whole.emulator.lineRange.oldest / 3);
});
