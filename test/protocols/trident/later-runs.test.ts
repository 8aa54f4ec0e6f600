import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOREIGN } from './foreign-folder.ts';
import { makeTridentProject } from './project.ts';
import { rehearse } from './rehearsal.ts';

const READY = { '.trident/work/generator.md': FOREIGN };
const ONE_REFUSAL = { trident: { max_arbiter_fails: 1 } };
const failing = () => ({ findings: [{ text: 'crashes on empty input', blocking: true }] });

test('a finished design run cannot be resumed or rewound over the apply that followed it', async () => {
  const project = makeTridentProject();
  await project.trident('new', 'work');
  const { id } = await project.status();
  await project.trident('apply');

  expect(await project.enbanc('resume', id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('has gone on in'),
  });
  expect(project.record('generator.md')).toContain('- Status: done');
  await project.trident('archive', '--no-skill');
  expect(await project.enbanc('rewind', '1')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('archived'),
  });
});

test('a second apply judges the first one’s work too, its tampering included', async () => {
  const project = makeTridentProject(
    {
      generator: (turn) => void turn.sh('rm -f a.test.js'),
      arbiter: (turn) => (turn.call === 1 ? { passed: false, summary: 'No.' } : {}),
    },
    { config: ONE_REFUSAL, files: { ...READY, 'a.test.js': "test('adds', () => expect(1).toBe(1));\n" } },
  );
  await project.trident('apply');
  await project.enbanc('stop');

  expect((await project.trident('apply')).exitCode).toBe(3);
  expect((await project.status()).questions).toMatchObject([{ kind: 'tampering' }]);
});

test('stopping at the third strike wins no further fix, and a fix by hand keeps it on record', async () => {
  const project = makeTridentProject(
    {
      discriminator: failing,
      arbiter: (turn) => (turn.read('work.txt') === 'mended' ? {} : { passed: false, summary: 'No.' }),
    },
    { files: READY },
  );
  const fixes = () => project.calls('generator').filter(({ job }) => job === 'implement').length;
  await project.trident('apply');
  await project.enbanc('stop');
  expect((await project.trident('apply')).exitCode).toBe(3);
  expect(fixes()).toBe(5);
  expect((await project.enbanc('override', 'pass', '--reason', 'x')).stderr).toContain('enbanc answer');

  project.write({ 'work.txt': 'mended' });
  await project.enbanc('answer', 'fix-by-hand');
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  expect(project.record('arbiter.md').match(/Recommendation: FAIL/g)).toHaveLength(5);
  expect(project.record('apply-log.md')).toContain('I have fixed it by hand');
});

test('a waiver at an escalation has the Arbiter review again, and the operator sees what it then says', async () => {
  const project = makeTridentProject(
    {
      arbiter: (turn) => ({
        passed: false,
        summary: 'No.',
        findings: [
          turn.call === 1
            ? { id: 'naming', text: 'poor name', blocking: true }
            : { text: 'wipes the database', blocking: true },
        ],
      }),
    },
    { config: ONE_REFUSAL, files: READY },
  );
  await project.trident('apply');
  await project.enbanc('answer', 'accept');
  await project.enbanc('waive', 'naming', '--reason', 'taste');

  expect((await project.enbanc('resume')).exitCode).toBe(3);
  expect(await project.status()).toMatchObject({
    questions: [{ kind: 'escalation' }],
    findings: [{ text: 'wipes the database' }, {}],
  });
});

test('a rewind takes the task’s files back with the code', async () => {
  const project = makeTridentProject();
  await project.trident('auto', 'work');
  await project.enbanc('rewind', '1');

  expect(project.record('generator.md')).toContain('- Status: iterating');
  expect(existsSync(join(project.dir, '.trident/work/apply-log.md'))).toBe(false);
});

test('notes that a person adds between new and apply survive', async () => {
  const project = makeTridentProject();
  await project.trident('new', 'work');
  project.write({
    '.trident/work/generator.md': project
      .record('generator.md')
      .replace('- Status:', '- Ticket: X-1\n- Status:'),
    '.trident/work/discriminator.md': `${project.record('discriminator.md')}\n## My notes\n\nAsk about limits.\n`,
  });
  await project.trident('apply');

  expect(project.record('generator.md')).toContain('- Ticket: X-1');
  expect(project.record('discriminator.md')).toContain('## My notes\n\nAsk about limits.');
});

test('a design gets no worktree, where apply would not find it', async () => {
  expect((await makeTridentProject().trident('new', 'work', '--worktree')).exitCode).toBe(2);
});

test('any verdict word but an approval refuses, and a visual score that does not apply blocks nothing', async () => {
  const scores = {
    correctness: 9,
    safety: 9,
    testability: 9,
    minimality: 9,
    conventions: 9,
    visual_quality: 0,
  };
  const { gates } = await rehearse('new', { discriminator: [{ verdict: 'NOT READY' }, { scores }] });

  expect(gates.map(({ passed }) => passed)).toEqual([false, true]);
});
