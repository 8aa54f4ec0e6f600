import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv';
import draft4 from 'ajv/lib/refs/json-schema-draft-04.json' with { type: 'json' };
import { unanimous } from 'enbanc';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { annotations } from '../../src/reports/formats/annotations.ts';
import { brief } from '../../src/reports/formats/brief.ts';
import { reviewToPost } from '../../src/reports/formats/review-comments.ts';
import { sarif } from '../../src/reports/formats/sarif.ts';
import { printEvents } from '../../src/reports/progress.ts';
import { summary } from '../../src/reports/summary.ts';
import { protocol } from '../api/protocols.ts';
import { BUGGY, playShop } from '../evidence/shop.ts';
import { approve } from '../support/kit.ts';
import { CHANGE, commandsIn, HOSTILE, inputOf, playRefused } from './reported.ts';

const validate = new Ajv({ schemaId: 'auto', validateSchema: false, format: 'full' })
  .addMetaSchema(draft4)
  .compile(schema);

/** It waits between the review and the gate. */
const HELD = protocol(async (run) => {
  for await (const round of run.rounds(1)) {
    await round.turn('coder', 'Work.');
    const candidate = await round.candidate();
    const reviews = await round.review('critic', candidate, 'Judge it.');
    await round.ask('Go on?', { yes: 'Go on' });
    const gate = await round.gate(candidate, unanimous(reviews));
    if (gate.passed) return gate;
  }
});

function validSarif(input) {
  const text = sarif(input);
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  expect(text).not.toContain(':""');
  return log.runs[0];
}

test('a pass says what changed and who approved, and notices a later edit', async () => {
  const run = await playShop([CHANGE], { task: 'Explain the prices' });
  const input = await inputOf(run);
  for (const part of [
    '## Enbanc: passed\n',
    'Explain the prices',
    '- price.sh (+1 −0)',
    '- Green: sh run-tests\n- Tests run: 2 before, 2 after',
    'Approved by critic (scripted, model not reported)',
  ]) {
    expect(brief(input)).toContain(part);
  }
  expect(validSarif(input)).toMatchObject({ results: [], invocations: [{ executionSuccessful: true }] });
  expect(annotations(input)).toBe('::notice title=Enbanc::The change passed.');

  input.state.plan.change = {
    name: 'branch topic',
    base: { commit: 'a'.repeat(40), label: 'main' },
    head: { of: 'index', label: 'the index' },
  };
  input.state.additions.push({ id: 1, text: 'Keep it short' });
  expect(reviewToPost(input).summary).toContain('from main (aaaaaaa) to the index. No open findings.');
  expect(brief(input)).toContain('Added to the task: Keep it short');

  run.write('price.sh', 'later\n');
  const stale = await inputOf(run);
  expect(brief(stale)).toContain('> **1 file changed after the judging');
  expect(validSarif(stale).results).toMatchObject([{ ruleId: 'stale' }]);
});

test('agents’ text stays text, and no path of the machine gets out', async () => {
  const odd = 'a b,c:é%#.txt';
  const run = await playRefused(
    (turn) => [
      { text: 'A small thing', blocking: false, file: odd, line: 1 },
      { text: HOSTILE, blocking: true, file: 'price.sh', line: 2 },
      { text: `See ${turn.cwd}/price.sh:1`, blocking: true, file: `${turn.cwd}/gone.sh`, line: 9 },
      {
        text: 'Proved',
        blocking: true,
        proof: {
          command: 'sh p.sh',
          files: { 'p.sh': 'echo "$PWD/price.sh"; echo ::error::x\n# ```\nexit 1\n' },
        },
      },
    ],
    { edits: { ...CHANGE, [odd]: 'x\n' }, task: HOSTILE },
  );
  const input = await inputOf(run);
  const review = reviewToPost(input);
  expect(review.findings.map(({ file, line }) => [file, line])).toEqual([
    ['price.sh', 2],
    [null, null],
    [null, null],
    [odd, 1],
  ]);
  expect(review.findings[1].body).toContain('See price.sh:1 (It cites gone.sh:9: no such file.)');
  expect(review.findings[2].body).toContain('Proof: reproduced (exit 1)\n\n```text\n$ sh p.sh\nprice.sh\n');
  expect(review.findings[3].body).toMatch(/^\*\*Minor finding \S+, raised by critic\*\*/);

  const markdown = [brief(input), review.summary, ...review.findings.map(({ body }) => body)].join('\n\n');
  expect(marked.parse(markdown)).not.toMatch(/<a |<img|@octocat|#12/);
  expect(commandsIn(markdown + sarif(input))).toEqual([]);
  expect(markdown + sarif(input) + annotations(input)).not.toContain('enbanc-test-');

  const { results } = validSarif(input);
  expect(results.map(({ level }) => level)).toEqual(['error', 'error', 'error', 'error', 'warning']);
  expect(results[2].message.text).toMatch(/\\\[click\\\]\(https:\u2060.*\{\{0\}\}/);
  expect(results[4].locations[0].physicalLocation.artifactLocation.uri).toBe('a%20b%2Cc%3A%C3%A9%25%23.txt');

  const lines = annotations(input).split('\n');
  expect(lines).toHaveLength(5);
  expect(lines[1]).toContain('::Proved');
  expect(lines[2]).toMatch(/^::error file=price.sh,line=2,title=[^,:]+::.*100%25/);
  expect(lines[4]).toMatch(/^::warning file=a b%2Cc%3Aé%25#.txt,line=1,/);
  expect(lines.join()).not.toContain('##[');

  let log = summary(input.state, { folder: 'records' }, null);
  for (const json of [false, true])
    printEvents(input.events, json, { write: (text) => (log += `\n${text}`) });
  expect(log).toContain('forged');
  expect(commandsIn(log)).toEqual([]);
});

test('long lists are cut, and say so', async () => {
  const findings = Array.from({ length: 24 }, (_, n) => ({ text: `Fault ${n}`, blocking: n >= 12 }));
  const input = await inputOf(await playRefused(findings));
  const levels = annotations(input).match(/^::\w+/gm);
  expect(levels).toEqual([...Array(10).fill('::error'), ...Array(10).fill('::warning'), '::notice']);
  expect(annotations(input)).toContain('5 more problems');
  expect(brief(input)).toContain('- and 16 more');
  expect(reviewToPost(input).findings).toHaveLength(24);
  const prints = validSarif(input).results.map((each) => each.partialFingerprints.primaryLocationLineHash);
  expect(new Set(prints).size).toBe(25);
});

test('a run with no verdict is not clean, and a waiver is told with its reason', async () => {
  const findings = [{ text: 'Too terse', blocking: true, file: 'price.sh', line: 3 }];
  const critic = (turn) => (turn.call > 1 ? approve() : { passed: false, summary: 'No.', findings });
  const run = await playShop([CHANGE], { critic, protocol: HELD });
  const waiting = await inputOf(run);
  const before = validSarif(waiting);
  expect(before.invocations).toEqual([{ executionSuccessful: false }]);
  expect(before.results.map(({ ruleId }) => ruleId)).toEqual(['not-finished', 'finding']);
  expect(annotations(waiting)).toMatch(/^::error title=Enbanc%3A not finished::/);

  await run.command({ name: 'waive', id: run.status().findings[0].id, reason: 'It is a note' });
  await run.answer('yes');
  // The waiver has the critic review again, so the protocol comes to its question twice.
  expect(await run.answer('yes')).toMatchObject({ outcome: 'accepted' });
  const input = await inputOf(run);
  expect(brief(input)).toContain('price.sh:3: Too terse — Waived: It is a note');
  expect(reviewToPost(input).findings).toEqual([]);
  expect(annotations(input)).not.toContain('terse');
  expect(validSarif(input).results).toMatchObject([
    {
      suppressions: [{ justification: 'Waived: It is a note' }],
      partialFingerprints: before.results[1].partialFingerprints,
    },
  ]);
});

test('a red check is an error, also once the operator has overridden it', async () => {
  const run = await playShop([{ 'price.sh': BUGGY }], { protocol: HELD });
  await run.command({ name: 'break', mode: 'gate' });
  await run.answer('yes');
  await run.command({ name: 'override', passed: true, reason: 'Prices triple now' });
  await run.play();
  const input = await inputOf(run);
  expect(brief(input)).toContain('## Enbanc: passed by override');
  expect(brief(input)).toContain('overridden to pass: Prices triple now (the gate would have blocked');
  expect(validSarif(input).results).toMatchObject([
    { ruleId: 'red-check', level: 'error', message: { text: expect.stringContaining('doubles') } },
  ]);
});

test('the summary has no empty line under an iteration that no judge saw', async () => {
  const { state } = await inputOf(await playShop([{ 'price.sh': BUGGY }], { maxIterations: 1 }));
  expect(summary(state, { folder: 'records' }, null)).toMatch(/1\. blocked: .*\n {2}\S/);
});
