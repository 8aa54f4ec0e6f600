import { expect, test } from 'vitest';
import { makeOpenLoop } from './kit.ts';

const fault = (id) =>
  `  - id: ${id}\n    slice: one\n    observed_at: abc1234\n    scope: one.txt\n    reason: ${id} is wrong\n    status: open\n`;

test('two live faults stop new slices, and three passes that change nothing end the run', async () => {
  const project = makeOpenLoop(
    { 'lead-pass': ({ call, deliver }) => (call === 1 ? deliver('two') : undefined) ?? 'Did nothing.' },
    'one',
    'two',
  );
  project.write({
    'loop/QUEUE.md': project.mail('QUEUE.md').replace('faults:\n', `faults:\n${fault('f1')}${fault('f2')}`),
  });

  expect(await project.run()).toBe(4);
  const [first, second] = project.calls('lead');
  expect(first.brief).toContain('no new slice may start');
  expect(first.brief).not.toContain('Build the slice');
  expect(second.brief).toContain('The slice two was started while the faults f1, f2 were live');

  await project.command({ name: 'stop' });
  expect(await project.run({ task: '' })).toBe(1);
  expect(project.calls('lead')).toHaveLength(5);
  expect(project.mail('LOG.md')).toContain('3 lead passes in a row changed nothing');
  expect((await project.mailbox()).status).toBe('error');
});

test('a sandboxed lead’s commit is retired for it, and an ITERATE on the whole forces another pass', async () => {
  const project = makeOpenLoop(
    {
      'lead-pass': ({ call, write }) =>
        call === 1 ? (write('one.txt', 'a\n') ?? 'COMMIT: slice(one): ask') : undefined,
      // It replaces the file, and so the first section has to be put back.
      'slice-eval': ({ put, slice, sha }) =>
        put('VERDICT.md', `## slice ${slice} @${sha.slice(0, 7)} — SHIP`) ?? 'Graded.',
      'integration-eval': ({ number, put }) =>
        put(
          'VERDICT.md',
          number === 1
            ? 'VERDICT: ITERATE\n## Blocking issues\n1. The parts do not fit\n'
            : 'VERDICT: SHIP\n- the parts fit: PASS — ran them together\n',
        ) ?? 'Judged.',
    },
    'one',
  );
  expect(await project.run()).toBe(0);
  expect(project.jobs()).toBe('plan evaluate evaluate plan evaluate evaluate retire');
  expect(project.calls('lead')[1].brief).toMatch(/f1, in the slice one .*: The parts do not fit/);
  expect(project.mail('VERDICT.md').match(/^## slice/gm)).toHaveLength(2);
});

test('each run of --once counts its pass, and a SHIP cannot stand beside a fault of its own', async () => {
  const project = makeOpenLoop(
    {
      'integration-eval': ({ get, put }) => {
        const entry =
          '  - id: f1\n    slice: one\n    observed_at: abc1234\n    scope: design\n    reason: no\n    status: open\n';
        put('QUEUE.md', get('QUEUE.md').replace(/faults:\n(?=`)/, `faults:\n${entry}`));
      },
    },
    'one',
    'two',
  );
  expect(await project.run({ flags: { once: true } })).toBe(1);
  expect(await project.run({ flags: { once: true } })).toBe(4);
  expect((await project.mailbox()).iteration).toBe(2);
  expect(project.question().text).toContain('beside the live fault f1');
});

test('an entry whose slice has no commit is not graded, and a grade that needs a person halts both loops', async () => {
  const project = makeOpenLoop(
    {
      'lead-pass': ({ call, put, get, git, deliver }) => {
        const entry = `retired:\n  - slice: one\n    sha: ${git('rev-parse', 'HEAD')}\n    at: 2026-01-01T00:00:00Z\n`;
        if (call === 1) put('QUEUE.md', get('QUEUE.md').replace('retired:\n', entry));
        if (call === 2) deliver('one');
        return `Pass ${call}.`;
      },
      'slice-eval': ({ call }) =>
        call === 1 ? 'VERDICT: NEEDS_HUMAN\n## Human check\n1. Listen to it.' : undefined,
    },
    'one',
  );
  expect(await project.run()).toBe(3);
  expect(project.jobs()).toBe('plan plan evaluate');
  expect(project.mail('LOG.md')).toContain('not graded: one is retired, but slice one has no commit');
  expect(await project.mailbox()).toMatchObject({ status: 'needs_human', human_check: '1. Listen to it.' });

  await project.answer('answer', 'It sounds right');
  expect(await project.resume()).toBe(0);
  const told = project.calls('evaluator').map(({ brief }) => brief.includes('> It sounds right'));
  expect(told).toEqual([false, true, true, false]);
});

test('an open loop that stopped on idle passes goes on when it is resumed', async () => {
  const project = makeOpenLoop({ 'lead-pass': ({ call }) => (call <= 3 ? 'Thinking.' : undefined) }, 'work');
  expect(await project.run()).toBe(1);
  expect(await project.resume()).toBe(0);
});

test('an open loop that is resumed past its cap grades the new slices too', async () => {
  const project = makeOpenLoop({}, 'one', 'two');
  expect(await project.run({ maxIterations: 1 })).toBe(1);
  expect(await project.resume({ maxIterations: 2 })).toBe(0);
  expect(project.jobs()).toBe('plan evaluate plan evaluate evaluate retire');
});
