import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JournalError, JournalWriter, readJournal } from '../../src/engine/journal/file.ts';
import { anyLine } from '../support/pieces.ts';
import { makeFolder } from '../support/repository.ts';
import { anyDamage } from '../support/writing.ts';

const PLAN = {
  protocol: 'trio',
  task: 'Add retries',
  configFile: null,
  scripted: true,
  repository: { root: '/project', subfolder: '', mainCheckout: '/project', remoteUrl: null },
  worktree: null,
  seats: [],
  pipeline: [],
  criteria: [],
  scale: 1,
  board: 'own',
  commits: 'Nothing is committed.',
  notices: [],
  actions: [],
  commandPolicy: 'guard',
  requiresGate: false,
  seatsExternals: false,
  recordPaths: ['loop'],
  base: null,
  conversations: {},
  checks: [],
  agents: {},
  caps: { maxIterations: 10, budgetUsd: null, totalMs: null },
  timeouts: { checkMs: 900000, turnMs: 1800000, quietMs: 120000, stallMs: 600000 },
  workspace: { copy: [], setup: null },
  tampering: { protect: [], exempt: [] },
  skills: {},
  skillMode: 'auto',
  allowEmptyChange: false,
  fullAccess: false,
  settings: {},
  warnings: [],
};

function eventsOf(warnings) {
  const bodies = [
    { type: 'run.started', plan: PLAN },
    ...warnings.map((text) => ({ type: 'warning.raised', text })),
  ];
  return bodies.map((body, index) => ({
    v: 1,
    seq: index + 1,
    at: '2026-01-01T00:00:00.000Z',
    run: 'a',
    ...body,
  }));
}

const textOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

test('a journal cut at any byte gives the events before the cut, and can be written on', () => {
  const path = join(makeFolder(), 'journal.jsonl');
  const anyWarnings = fc.array(anyLine.map((line) => `${line}\n\u2028`));
  fc.assert(
    fc.property(anyWarnings, fc.nat(), (warnings, place) => {
      const events = eventsOf(warnings);
      const bytes = Buffer.from(textOf(events));
      const endOf = (count) => Buffer.byteLength(textOf(events.slice(0, count)));
      const length = endOf(1) + (place % (bytes.length - endOf(1) + 1));
      const whole = events.filter(({ seq }) => endOf(seq) <= length);
      writeFileSync(path, bytes.subarray(0, length));

      const read = readJournal(path);
      expect(read.events).toEqual(whole);

      const writer = new JournalWriter(path, read.wholeBytes);
      writer.append(events.slice(whole.length));
      writer.close();
      expect(readFileSync(path, 'utf8')).toBe(bytes.toString());
    }),
    // Each run waits for the disk.
    { numRuns: 30 },
  );
});

test('a damaged journal is read with no gap in its numbers, or refused with its place', () => {
  const path = join(makeFolder(), 'journal.jsonl');
  const events = eventsOf(['one', 'two', 'three', 'four']);
  const anyShuffle = fc.shuffledSubarray(events).map(textOf);
  fc.assert(
    fc.property(fc.oneof(anyDamage(textOf(events)), anyShuffle), (text) => {
      writeFileSync(path, text);
      let numbers = [];
      try {
        numbers = readJournal(path).events.map(({ seq }) => seq);
      } catch (error) {
        expect(error).toBeInstanceOf(JournalError);
        expect(error.message).toMatch(/journal\.jsonl(:\d+ is damaged| was written by a newer)/);
      }
      expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    }),
  );
});
