import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Recording, readCast } from '../../runners/output/recording.ts';
import { scratchFolder } from './rig.ts';

function record(partBytes?) {
  const path = join(scratchFolder(), 'pane.cast');
  const text = () =>
    readCast(path)
      .output.map((piece) => piece.text)
      .join('');
  return { path, text, recording: new Recording(path, { cols: 80, rows: 24 }, 'a turn', partBytes) };
}

test('a recording is an asciicast, also where a character came in two pieces', () => {
  const { path, recording } = record();
  recording.write(Uint8Array.of(0x61, 0xe6, 0x97));
  recording.resize({ cols: 100, rows: 30 });
  recording.write(Uint8Array.of(0xa5));
  recording.close();

  const [header, ...events] = readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(header).toMatchObject({ version: 2, width: 80, height: 24, title: 'a turn' });
  expect(events.map(([, ...rest]) => rest)).toEqual([
    ['o', 'a'],
    ['r', '100x30'],
    ['o', '日'],
  ]);
});

test('output reaches the file while the turn runs, and a torn last line is left out', async () => {
  const { path, text, recording } = record();
  recording.write('early');
  await expect.poll(text).toBe('early');
  recording.close();
  appendFileSync(path, '[9,"o","to');
  expect(text()).toBe('early');
});

test('past its cap it keeps the start and the end, and says how much is missing', async () => {
  const { path, text, recording } = record(2000);
  const lines = Array.from({ length: 5000 }, (_, index) => `line ${index}\n`);
  for (const line of lines.slice(0, 3000)) recording.write(line);
  await expect.poll(text).toContain('line 2999');
  for (const line of lines.slice(3000)) recording.write(line);
  recording.close();

  const [start, missing, end] = text().split(/\p{Cc}{2}\[0m\r\n\[(\d+) bytes left out\]\r\n/u);
  const whole = lines.join('');
  expect(statSync(path).size).toBeLessThan(8000);
  expect(start).toBe(whole.slice(0, start.length));
  expect(end).toBe(whole.slice(-end.length));
  expect(start.length + Number(missing) + end.length).toBe(whole.length);
});

test('the end of a flood reaches the file once the flood is over, while the turn runs on', async () => {
  const { text, recording } = record(100_000);
  for (let line = 0; line < 100_000; line++) recording.write(`line ${line}\n`);
  await expect.poll(text).toMatch(/^line 0\n[\s\S]*left out[\s\S]*line 99999\n$/);
  recording.close();
});
