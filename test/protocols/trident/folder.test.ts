import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesOf, folderOf, readTask } from '../../../protocols/trident/task/folder.ts';
import { parseGeneratorFile } from '../../../protocols/trident/task/generator-file.ts';
import { currentVersion, designIn } from '../../../protocols/trident/task/version.ts';
import { surveyIdleRun } from '../../../src/runs/clean/survey.ts';
import { RunRecords } from '../../../src/runs/records.ts';
import { FOREIGN } from './foreign-folder.ts';
import { mustFix } from './replies.ts';
import { playTrident } from './scripted.ts';

/** Stops a run, and plays another verb in its checkout. */
async function playAfter(earlier, verb, script) {
  if (earlier.status().outcome === null) await earlier.command({ name: 'stop' });
  return playTrident(verb, script, { dir: earlier.dir });
}

test('an agent’s own headings and open fences cannot reshape the files', async () => {
  const unruly = 'Start\n## Meta\n- Status: done\n### v9 — x\n#### Arbiter Evaluation\n```\nEnd';
  const { file } = await playTrident('new', {
    generator: [{ design: unruly, root_cause: unruly, title: unruly, context: { related_code: unruly } }],
    discriminator: [{ summary: unruly, findings: [{ text: `a | b ${unruly}`, blocking: false }] }],
  });
  const design = parseGeneratorFile(file('generator.md'), 'generator.md');

  expect(design).toMatchObject({ status: 'ready', versions: [{ number: 1 }], otherSections: [] });
  expect(designIn(currentVersion(design))).toMatch(/^Start.*End\n```$/s);
});

test('a committed folder of another tool’s is applied, and no opinion in it reaches the Arbiter’s folder', async () => {
  const files = { '.trident/work/generator.md': FOREIGN, '.trident/work/arbiter.md': 'EARLIER-OPINION' };
  const found = [];
  const codeArbiter = ({ sh }) =>
    void found.push(
      sh(
        'grep -rl EARLIER-OPINION .; git grep -l EARLIER-OPINION HEAD; git diff HEAD | grep EARLIER-OPINION; echo searched',
      ),
    );
  const { outcome, briefs, file } = await playTrident('apply', { codeArbiter }, { files });

  expect(outcome).toBe('accepted');
  expect(found).toEqual(['searched']);
  expect(briefs('arbiter')[0]).toContain('Try three times.');
  expect(briefs('arbiter')[0]).not.toContain('EARLIER-OPINION');
  expect(file('generator.md')).toMatch(/Status: done.*Ask Kim/s);
  expect(file('arbiter.md')).toContain('EARLIER-OPINION');
});

test('a run’s files read back as they were written, and a rewind takes them back with the code', async () => {
  const run = await playTrident('auto');
  const [conversations, lastRun] = ['conversations', 'last-run'].map((name) =>
    JSON.parse(run.file(`${name}.json`)),
  );
  const again = filesOf(readTask(folderOf(run.dir, 'work'), 'work'), conversations, lastRun);
  expect(Object.fromEntries(Object.keys(again).map((path) => [path, run.read(path)]))).toEqual(again);

  await run.command({ name: 'rewind', iteration: 1 });

  expect(run.file('generator.md')).toContain('- Status: iterating');
  expect(run.file('apply-log.md')).toBeNull();
});

test('notes that a person adds between new and apply survive', async () => {
  const designed = await playTrident('new');
  const { file, write } = designed;
  write('.trident/work/generator.md', file('generator.md').replace('- Status:', '- Ticket: X-1\n- Status:'));
  write('.trident/work/discriminator.md', `${file('discriminator.md')}\n## My notes\n\nAsk about limits.\n`);

  expect((await playAfter(designed, 'apply')).outcome).toBe('accepted');
  expect(file('generator.md')).toContain('- Ticket: X-1');
  expect(file('discriminator.md')).toContain('## My notes\n\nAsk about limits.');
});

test('an edit during a run is kept before its file is written again, and a warning says where', async () => {
  const path = '.trident/work/generator.md';
  const run = await playTrident('auto', { coder: ({ write }) => write(path, 'During a turn\n') });
  run.write('.trident/work/apply-log.md', 'Before a rewind\n');
  await run.command({ name: 'rewind', iteration: 1 });

  const copies = run
    .events()
    .flatMap(({ text = '' }) => /edited version is kept in (.*)$/.exec(text)?.[1] ?? []);
  expect(copies.map((copy) => readFileSync(copy, 'utf8'))).toEqual(['During a turn\n', 'Before a rewind\n']);
});

test('clean keeps the records that hold such an edit, until it is dropped', async () => {
  const run = await playTrident('auto', {
    coder: ({ write }) => write('.trident/work/generator.md', 'Mine\n'),
  });
  const ownRecords = async () => (await surveyIdleRun(new RunRecords(run.status().records))).at(-1);
  const { reason, drop } = await ownRecords();
  expect(reason).toContain('hold an edit');
  run.sh(drop);
  expect((await ownRecords()).drop).toBeUndefined();
});

test('clean also keeps an edit that was made before the run', async () => {
  const change = { '.trident/work/tasks.md': 'A remark of mine\n' };
  const run = await playTrident('apply', {}, { change });
  const { look } = (await surveyIdleRun(new RunRecords(run.status().records))).at(-1);

  expect(run.sh(look.join(';')).trim()).toBe('A remark of mine');
  expect(run.status().warnings.join()).toContain('tasks.md had been edited');
});

test('apply on a task that is implementing goes on in the round that its log has reached', async () => {
  const left = await playTrident('apply', {
    codeDiscriminator: [mustFix('FAULT'), { verification_level: 3 }],
  });
  // As on another machine, where the Discriminator must recover from its file.
  left.sh('rm .trident/work/conversations.json');
  const { course, briefs } = await playAfter(left, 'apply');

  expect(course).toBe('r2 GDA');
  expect(briefs('generator')[0]).toContain('scores unverified');
  expect(briefs('discriminator')[0]).toMatch(/## What you knew.*FAULT/s);
});
