import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CappedLog } from '../../runners/output/capped-log.ts';
import { plainText } from '../../runners/output/plain-text.ts';
import { LineSplitter } from '../../runners/stream/lines.ts';
import { formatLimit } from '../../src/base/quantities.ts';
import { scratchFolder } from './rig.ts';

test('a capped log keeps its start and its end, and counts what it left out', () => {
  const path = join(scratchFolder(), 'log');
  const log = new CappedLog(path, 1000);
  const lines = Array.from({ length: 2000 }, (_, index) => `line ${index}\n`);
  for (const line of lines) log.write(line);
  const kept = readFileSync(path, 'utf8');
  log.close();

  const whole = lines.join('');
  const [head, leftOut, tail] = kept.split(/\r\n\[(\d+) bytes left out\]\r\n/);
  expect(kept.length).toBeLessThanOrEqual(1000);
  expect(head).toMatch(/^line 0\n.*\n$/s);
  expect(tail).toMatch(/^line .*line 1999\n$/s);
  expect(head + whole.slice(head.length, head.length + Number(leftOut)) + tail).toBe(whole);
});

test.each([
  ['\x1b[1;31mred\x1b[0m', 'red'],
  ['\x1b]0;a title\x07text', 'text'],
  ['\x1b]52;c;aGk=\x1b\\text', 'text'],
  ['10%\r50%\r100%\r\nnext', '100%\nnext'],
  ['a\tb\x00\x08\u202ec', 'a\tbc'],
])('%j reads as %j', (raw, plain) => {
  expect(plainText(raw)).toBe(plain);
});

test('no control code survives, however it is nested', () => {
  const unit = fc.constantFrom(...'\x1b\x9b\x9d\x07\r\n\x7f[]P\\;0m a');
  fc.assert(fc.property(fc.string({ unit }), (text) => !/(?!\n)\p{Cc}/u.test(plainText(text))));
});

test('lines come out whole wherever the chunks were cut', () => {
  const bytes = Buffer.from('漢字\n😀\nlast');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const splitter = new LineSplitter();
    const lines = [bytes.subarray(0, cut), bytes.subarray(cut)].flatMap((chunk) => splitter.push(chunk));
    expect([...lines, ...splitter.flush()]).toEqual(['漢字', '😀', 'last']);
  }
});

test('a limit is spelled as in the config', () => {
  expect([900_000, 5_400_000, 1500].map(formatLimit)).toEqual(['15m', '1h30m', '1.5s']);
});
