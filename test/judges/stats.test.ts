import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unanimous } from 'enbanc';
import { expect, test, vi } from 'vitest';
import { statsChart } from '../../src/reports/stats-chart.ts';
import { projectStats } from '../../src/runs/stats/project-stats.ts';
import { chartLines } from '../../ui/bar-chart.ts';
import { widthOf } from '../../ui/style/width.ts';
import { protocol } from '../api/protocols.ts';
import { approve, object, playRun, writing } from '../support/kit.ts';
import { makeFolder } from '../support/repository.ts';

const stored = (name) => readFileSync(`test/journals/${name}.jsonl`, 'utf8');

/** The stats of a project with these journals, the oldest first. */
function statsOf(journals: Record<string, string>) {
  const home = makeFolder();
  vi.stubEnv('ENBANC_HOME', home);
  for (const [createdAt, [id, journal]] of Object.entries(journals).entries()) {
    const folder = join(home, 'runs', id);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'journal.jsonl'), journal);
    writeFileSync(join(folder, 'card.json'), JSON.stringify({ createdAt, projects: ['/project'] }));
  }
  const stats = projectStats('/project');
  return { ...stats, by: Object.fromEntries(stats.judges.map((judge) => [judge.role, judge])) };
}

function edited(name, edit) {
  const events = stored(name)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const lines = events.flatMap((event) => edit(event) ?? event);
  return lines.map((event, index) => `${JSON.stringify({ ...event, seq: index + 1 })}\n`).join('');
}

test('counts blockers, those of one judge alone, deciding votes and agreement in a journal of version 1', () => {
  const { by, judges } = statsOf({ run: stored('v1/tribunal') });

  expect(judges.map(({ role }) => role)).toEqual(['adversarial', 'security', 'standard']);
  // A red check failed the first gate, and security alone the second.
  expect(by.security).toMatchObject({
    reviews: 3,
    blockers: 4,
    unique_blockers: 3,
    gates: 3,
    gates_decided: 1,
  });
  expect(by.standard).toMatchObject({ reviews: 3, blockers: 3, unique_blockers: 2, gates_decided: 0 });
  expect(by.standard.agreement).toMatchObject([
    { role: 'security', shared: 3, agreed: 2 },
    { role: 'adversarial', shared: 3, agreed: 3 },
  ]);
});

test('a superseded review counts, its repeated blockers do not, and only a waiver as false makes one false', () => {
  const waived = (isFalse) =>
    edited('v2/operator', (event) => (event.type === 'operator.waived' ? { ...event, isFalse } : null));

  expect(statsOf({ run: waived(true) }).by.security).toMatchObject({
    reviews: 2,
    blockers: 2,
    false_findings: 1,
  });
  expect(statsOf({ run: waived(false) }).by.security.false_findings).toBe(0);
});

test.each(['v1', 'v2'])('the seats of forks count under their role, in a journal of %s', (version) => {
  const { judges } = statsOf({ run: stored(`${version}/triforge`) });
  // One lease had another model.
  expect(judges).toMatchObject([
    { role: 'reviewer', reviews: 5, blockers: 1 },
    { role: 'reviewer', reviews: 1 },
  ]);
});

test('the gates and proofs of forks that run side by side count for their role', async () => {
  const rivals = protocol(async (run) => {
    const attempt = async (name) => {
      const fork = await run.fork(name);
      for await (const round of fork.rounds(1)) {
        await round.turn('coder', 'Write.');
        const candidate = await round.candidate();
        await round.gate(candidate, unanimous(await round.review('critic', candidate, 'Judge it.')));
      }
    };
    await Promise.all(['a', 'b', 'c'].map(attempt));
  });
  const proof = { command: 'test ! -e a.txt' };
  const findings = [{ text: 'It leaves a file.', blocking: true, file: 'a.txt', proof }];
  const replies = {
    'critic-a': { passed: false, summary: 'No.', findings },
    'critic-b': object('It is slow.'),
  };
  const critic = ({ seat }) => replies[seat] ?? approve();
  const run = await playRun(rivals, { agents: { coder: writing('a.txt'), critic } });

  const { judges } = statsOf({ run: readFileSync(join(run.status().records, 'journal.jsonl'), 'utf8') });
  expect(judges).toMatchObject([
    { role: 'critic', reviews: 3, blockers: 2, proved_blockers: 1, gates: 3, gates_decided: 2 },
  ]);
});

test('an unknown cost stays unknown, and a sum says how many turns it leaves out', () => {
  const journal = edited('v2/tribunal', (event) => {
    if (event.type !== 'turn.finished') return null;
    const isPriced = event.role === 'standard' || (event.role === 'security' && event.review.vote === 'fail');
    return { ...event, usage: { ...event.usage, costUsd: isPriced ? 0.1 : null } };
  });
  const { by } = statsOf({ one: journal, two: journal, three: journal });

  expect(by.standard).toMatchObject({ cost_usd: 0.6, unpriced_turns: 0 });
  expect(by.security).toMatchObject({ cost_usd: 0.3, unpriced_turns: 3 });
  expect(by.adversarial).toMatchObject({ cost_usd: null, unpriced_turns: 6 });
});

test('a damaged journal is named and stops no other, and a torn or respaced one is read', () => {
  const whole = stored('v2/tribunal');
  const { by, runs, damaged } = statsOf({
    cut: whole.replace(/^.*"base\.taken".*\n/m, (line) => `${line.slice(0, 150)}\n`),
    empty: '',
    newer: whole.replaceAll('{"v":2,', '{"v":9,'),
    torn: `${whole}{"v":2,"se`,
    respaced: whole.replaceAll('{"v":2,', '{"v": 2, '),
  });

  expect(damaged.map(({ id }) => id)).toEqual(['cut', 'empty', 'newer']);
  expect(damaged[0].error).toMatch(/journal\.jsonl:\d+ is damaged/);
  expect([runs, by.standard.reviews]).toEqual([2, 4]);
});

test('demos are left out once the project has a run of its own', () => {
  const real = stored('v2/trio').replace('"scripted":true', '"scripted":false');
  expect(Object.keys(statsOf({ demo: stored('v2/tribunal'), real }).by)).toEqual(['evaluator']);
});

test.each([80, 40])('the chart fits %i columns whatever the names are, and they stay text', (width) => {
  const model = `\x1b[31m${'模型'.repeat(40)}`;
  const renamed = edited('v1/tribunal', (event) =>
    event.type === 'turn.started' ? { ...event, model } : null,
  );
  const lines = chartLines(statsChart(statsOf({ one: stored('v1/tribunal'), renamed })), width, false);

  expect(lines.filter((line) => widthOf(line) > width || line.includes('\x1b'))).toEqual([]);
  expect(lines.join('\n')).toMatch(/blockers +█+ +4/);
});
