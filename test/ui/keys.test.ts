import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeKey, KeyReader } from '../../ui/terminal/keys.ts';

const read = (...chunks) => {
  const reader = new KeyReader();
  return chunks.flatMap((chunk) => reader.read(Buffer.from(chunk)));
};
const names = (...chunks) => read(...chunks).map(({ name }) => name);

test('keys get their names, also when they arrive together or in pieces', () => {
  expect(names('q\r\x1b[A\x1bOB\x1d\x03\x1b')).toEqual([
    'q',
    'enter',
    'up',
    'down',
    'ctrl+]',
    'ctrl+c',
    'escape',
  ]);
  expect(names('\x1b[5', '~', [0xe6, 0x97], [0xa5])).toEqual(['pageup', '日']);
});

test('a paste is one key, so its letters are no commands', () => {
  expect(read('\x1b[200~qs\r', 'p\x1b[201~x')).toMatchObject([
    { name: 'paste', text: 'qs\rp' },
    { name: 'x' },
  ]);
});

test('keys reach a program in the form that it asked for', () => {
  const [up, paste] = read('\x1b[A\x1b[200~hi\x1b[201~');
  const encoded = (on) =>
    [up, paste].map((key) => encodeKey(key, { applicationCursor: on, bracketedPaste: on }));
  expect(encoded(false)).toEqual(['\x1b[A', 'hi']);
  expect(encoded(true)).toEqual(['\x1bOA', '\x1b[200~hi\x1b[201~']);
});

test('no byte is lost, however the input is cut up', () => {
  const piece = fc.constantFrom('a', '日', '\r', '\x1b', '\x1b[A', '\x1b[1;5C', '\x1b[200~x\x1b[201~');
  fc.assert(
    fc.property(fc.array(piece), fc.nat(), (pieces, cut) => {
      const bytes = Buffer.from(pieces.join(''));
      const at = cut % (bytes.length + 1);
      const keys = read(bytes.subarray(0, at), bytes.subarray(at));
      expect(keys.map(({ raw }) => raw).join('')).toBe(pieces.join(''));
    }),
  );
});

test('the mouse is read with its place, whatever modifier is held', () => {
  const keys = read('\x1b[<0;300;2M\x1b[<48;3;4M\x1b[<0;3;4m\x1b[<65;1;1M\x1b[<2;1;1M');
  expect(keys.map(({ mouse }) => Object.values(mouse).join(' '))).toEqual([
    'press 299 1',
    'drag 2 3',
    'release 2 3',
    'wheel-down 0 0',
    'other 0 0',
  ]);
});

test.each([
  ['Russian', 'вмйЗхъ', 'dvqP[]'],
  ['Ukrainian', 'іїІ', 's]S'],
  ['Greek', 'δωςΠμ', 'dvwPm'],
  ['Hebrew', 'גהקצ', 'dvem'],
  ['Arabic', 'يرضة؟٣', 'dvqm?3'],
  ['Korean', 'ㅇㅍㅂㅡㅖ', 'dvqmP'],
])(
  'on a %s keyboard, a key also has the name of its place, and still types its letter',
  (_, typed, latin) => {
    const keys = read(typed);
    expect(keys.map(({ latinName }) => latinName).join('')).toBe(latin);
    expect(keys.map(({ text }) => text).join('')).toBe(typed);
  },
);

test('the kitty protocol’s base key names a key of any layout, and a pane gets what it can read', () => {
  const keys = read('\x1b[3585::100u\x1b[1074:1042:100;2u\x1b[1089::99;5u\x1b[97::113u\x1b[97;1:3u\x1b[13u');
  expect(keys.map(({ name, latinName }) => latinName ?? name)).toEqual([
    'd',
    'D',
    'ctrl+c',
    'a',
    '',
    'enter',
  ]);
  expect(keys.map((key) => encodeKey(key, {}))).toEqual(['ก', 'В', '\x03', 'a', '', '\r']);
});
