import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockingIssuesIn, criteriaIn } from '../../../../protocols/trio/mailbox/criteria.ts';
import { Mailbox } from '../../../../protocols/trio/mailbox/folder.ts';
import { isDataGoal, missionOf } from '../../../../protocols/trio/mailbox/goal.ts';
import { humanEntry } from '../../../../protocols/trio/mailbox/human.ts';
import { parseLog } from '../../../../protocols/trio/mailbox/log.ts';
import { parsePlan } from '../../../../protocols/trio/mailbox/plan.ts';
import { parseQueue } from '../../../../protocols/trio/mailbox/queue.ts';
import { parseState, statusOf } from '../../../../protocols/trio/mailbox/state.ts';
import { parseVerdict } from '../../../../protocols/trio/mailbox/verdict.ts';
import { makeFolder } from '../../../support/repository.ts';
import { anyCase, anySaving } from '../../../support/writing.ts';

const SHA = '123e4567'.repeat(5);
const FENCE = '```';

/** Each file has `spell` around what may be in any case. */
const FILES = [
  {
    name: 'GOAL.md',
    write: (spell) =>
      `${spell('# goal\nprofile: data\n\nabout\n\n## mission')}\nLoad the\nrows. Then rest.\n`,
    read: (text) => ({ mission: missionOf(text), isData: isDataGoal(text) }),
    meaning: { mission: 'Load the rows.', isData: true },
  },
  {
    name: 'STATE.md',
    write: (spell) => spell('schema: 1\niteration: 2\nmax_iterations: 9\nstatus: needs_human\nphase: idle\n'),
    read: (text) => ({ ...parseState(text), status: statusOf(parseState(text)) }),
    meaning: { schema: 'v1', iteration: 2, maxIterations: 9, status: 'needs_human', phase: 'idle' },
  },
  {
    name: 'PLAN.md',
    write: (spell) => `${spell(`${FENCE}yaml\nslices:\n  - id`)}: a
    ${spell('writes')}: [A.js,
      b.js]
    ${spell('reads')}:
      - C.js
    ${spell('status: complete\n    gate: true')}\n${FENCE}\n`,
    read: parsePlan,
    meaning: {
      slices: [{ id: 'a', writes: ['A.js', 'b.js'], reads: ['C.js'], status: 'complete', gate: true }],
    },
  },
  {
    name: 'VERDICT.md',
    write: (spell) => `${spell('verdict: iterate scope=local')}:A.js
${spell(`evaluated: ${SHA}\n## criteria results\n- adds: pass\n- rejects text failed\n## blocking issues`)}
- It crashes
${spell(`## slice a @${SHA} — ship`)}\n`,
    read: (text) => ({ ...parseVerdict(text), criteria: criteriaIn(text), issues: blockingIssuesIn(text) }),
    meaning: {
      ruling: { word: 'ITERATE', scope: 'local', paths: ['A.js'] },
      evaluated: SHA,
      criteria: [{ result: 'passed' }, { result: 'failed' }],
      issues: [{ text: 'It crashes' }],
      grades: [{ slice: 'a', sha: SHA, word: 'SHIP' }],
    },
  },
  {
    name: 'QUEUE.md',
    write: (spell) => `${spell(`${FENCE}yaml\nretired:\n  - slice`)}: a
    ${spell(`sha: ${SHA}\n    at: 2026-01-01t00:00:00z\n${FENCE}\n${FENCE}yaml\nfaults:\n  - id: f1\n    slice`)}: a
    ${spell(`observed_at: ${SHA}\n    scope: design\n    status: taken\n    reason`)}: It fails
      twice\n${FENCE}\n`,
    read: parseQueue,
    meaning: {
      latest: [{ slice: 'a', sha: SHA }],
      faults: [{ id: 'f1', observed_at: SHA, scope: ['design'], status: 'taken', reason: 'It fails twice' }],
      problems: [],
    },
  },
  {
    name: 'LOG.md',
    write: (spell) =>
      spell('# log\n- iter 2 | evaluator | verdict: iterate scope=design | duration_sec: 12\n'),
    read: parseLog,
    meaning: [{ iteration: 2, role: 'evaluator', verdict: 'ITERATE', scope: 'design', duration_sec: '12' }],
  },
];

test.each(FILES)('$name means the same in any case, saving and spacing', ({ name, write, read, meaning }) => {
  const mailbox = new Mailbox(makeFolder());
  fc.assert(
    fc.property(anyCase, anySaving, fc.constantFrom('\n', '  \n', '\t\n'), (spell, save, ending) => {
      writeFileSync(mailbox.pathOf(name), save(write(spell).replaceAll('\n', ending)));
      expect(read(mailbox.read(name))).toMatchObject(meaning);
    }),
  );
});

test('no text makes a reader throw, and no answer can write a heading of its own', () => {
  const pieces = [
    '```yaml',
    '```',
    'slices:',
    'faults:',
    'retired:',
    '- id: a',
    '  - slice: a',
    'writes: [',
    'reason: &a *b',
    '- iter',
  ];
  const texts = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })))
    .map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(texts, (text) => {
      for (const read of [parseState, parsePlan, parseVerdict, parseQueue, parseLog, criteriaIn, missionOf])
        read(text);
      const [, ...body] = humanEntry({ id: 'abcdef12', at: 'now', iteration: 1, text }).split(
        /[\n\r\u2028\u2029]/,
      );
      return body.every((line) => line.startsWith('>'));
    }),
  );
});
