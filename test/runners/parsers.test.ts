import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { waitNamedIn } from '../../runners/failures/reset-time.ts';
import { ProgramStatus } from '../../runners/interactive/program-status.ts';
import { Recording, readCast } from '../../runners/output/recording.ts';
import { psTable } from '../../runners/processes/ps-table.ts';
import { Emulator } from '../../runners/terminal/emulator.ts';
import { anyChunking, anyLine } from '../support/pieces.ts';
import { makeFolder } from '../support/repository.ts';
import { anyCase } from '../support/writing.ts';

vi.mock('node:child_process');

const MINUTE_MS = 60_000;
const UNITS = [
  [86_400_000, ['d', ' day', ' days']],
  [3_600_000, ['h', ' hr', ' hours']],
  [MINUTE_MS, ['m', ' min', ' minutes']],
  [1000, ['s', ' sec', ' seconds']],
  [1, ['ms', ' ms', ' milliseconds']],
];

test('a wait is the sum of its parts, however they are spelt and joined', () => {
  const anyPart = fc
    .tuple(fc.constantFrom(...UNITS), fc.nat(2), fc.nat(999))
    .map(([[unitMs, names], spelling, amount]) => ({ ms: amount * unitMs, text: amount + names[spelling] }));
  const anyJoint = fc.constantFrom('', ' ', ', ', ' and ', ', and ');
  fc.assert(
    fc.property(
      fc.array(anyPart, { minLength: 1, maxLength: 3 }),
      anyJoint,
      anyCase,
      (parts, joint, spell) => {
        const message = spell(`limit reached, try again in ${parts.map(({ text }) => text).join(joint)}.`);
        expect(waitNamedIn(message)).toBe(parts.reduce((sum, { ms }) => sum + ms, 0));
      },
    ),
  );
  expect(waitNamedIn('retry after 500 milliseconds')).toBe(500);
  expect(waitNamedIn('resets in 2 hours and 5 minutes')).toBe(125 * MINUTE_MS);
  expect(waitNamedIn('resets in 1 month')).toBeUndefined();
});

test('a time of day is waited for until its minute is over', () => {
  const anyNow = fc.nat(24 * 60).map((minutes) => new Date(2026, 0, 14, 0, minutes));
  fc.assert(
    fc.property(anyNow, fc.integer({ min: 1, max: 23 * 60 }), anyCase, (now, minutes, spell) => {
      const reset = new Date(now.getTime() + minutes * MINUTE_MS);
      const clock = reset.toLocaleTimeString('en-US', { timeStyle: 'short' });
      expect(waitNamedIn(spell(`resets at ${clock}`), now)).toBe((minutes + 1) * MINUTE_MS);
    }),
  );
});

test('a date with any figures gives a wait that can be counted, or none', () => {
  const figure = fc.oneof(fc.nat(60), fc.nat());
  fc.assert(
    fc.property(figure, figure, (day, hour) => {
      expect(waitNamedIn(`resets Dec ${day}, ${hour}pm`) ?? 0).toBeGreaterThanOrEqual(0);
    }),
  );
  expect(waitNamedIn('resets Dec 999999999, 3pm')).toBeUndefined();
});

function recorded(path, chunks, partBytes) {
  const recording = new Recording(path, { cols: 80, rows: 24 }, 'a turn', partBytes);
  for (const chunk of chunks) {
    recording.write(chunk);
    recording.resize({ cols: 80, rows: 24 });
  }
  recording.close();
  return readCast(path).output.map(({ text }) => text);
}

test('a recording gives back what it was given, in whatever pieces', () => {
  const path = join(makeFolder(), 'pane.cast');
  fc.assert(
    fc.property(fc.array(fc.oneof(anyLine, fc.string({ unit: 'binary' }))), anyChunking, (lines, cut) => {
      const output = lines.join('\r\n');
      expect(recorded(path, cut(Buffer.from(output))).join('')).toBe(output);
    }),
  );
});

test('past its cap, a recording’s start, what it left out and its end add up to the output', () => {
  const path = join(makeFolder(), 'pane.cast');
  const anyOutput = fc.string({ minLength: 200, maxLength: 600 });
  fc.assert(
    fc.property(anyOutput, anyChunking, fc.integer({ min: 20, max: 200 }), (output, cut, partBytes) => {
      const text = recorded(path, cut(Buffer.from(output)), partBytes).join('');
      const [start, leftOut = 0, end = ''] = text.split(/\p{Cc}+\[0m\r\n\[(\d+) bytes left out\]\r\n/u);

      expect(start).toBe(output.slice(0, start.length));
      expect(end).toBe(output.slice(start.length + Number(leftOut)));
    }),
  );
});

test('the rows of ps are read at any padding, and without the dead', () => {
  const anyProcess = fc.record({
    pid: fc.nat(),
    parent: fc.nat(),
    leader: fc.nat(),
    state: fc.constantFrom('S', 'Ss+', 'R<', 'Z', 'Z+'),
    birthOrder: fc.nat().map((seconds) => seconds * 1000),
  });
  const row = ({ pid, parent, leader, state, birthOrder }, width) => {
    const [weekday, day, month, year, time] = new Date(birthOrder).toUTCString().split(/,? /);
    const columns = [pid, parent, leader, state].map((column) => String(column).padStart(width));
    return `${columns.join(' ')} ${weekday} ${month} ${day.replace(/^0/, ' ')} ${time} ${year}\n`;
  };
  fc.assert(
    fc.property(fc.array(anyProcess), fc.nat(12), (processes, width) => {
      vi.mocked(spawnSync).mockReturnValue({ stdout: processes.map((each) => row(each, width)).join('') });
      const living = processes.flatMap(({ state, ...entry }) => (state.startsWith('Z') ? [] : entry));
      expect(psTable.listProcesses()).toMatchObject(living);
    }),
  );
});

test('a program’s status reads the same in any order of its fields, and its dialog ends with its next report', () => {
  const anyFields = fc.stringMatching(/^[a-z][a-z:;=]{0,40}$/).chain((subject) => {
    const fields = [
      'state=blocked',
      'id=7',
      `msg=${Buffer.from(subject).toString('base64')}`,
      'mystate=done',
    ];
    return fc.tuple(fc.constant(subject), fc.shuffledSubarray(fields, { minLength: fields.length }));
  });
  fc.assert(
    fc.property(anyFields, ([subject, fields]) => {
      const pane = new Emulator({ cols: 20, rows: 2 }, 0);
      const status = new ProgramStatus(pane);
      pane.write(`\x1b]7501;${fields.join(':')}\x07`);
      expect([status.dialog, status.isDone]).toEqual([subject, false]);
      pane.write('\x1b]7501;id=7:state=working\x07');
      expect(status.dialog).toBeNull();
    }),
  );
});
