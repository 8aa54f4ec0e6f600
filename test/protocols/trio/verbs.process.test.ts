import { expect, test } from 'vitest';
import { foreignMailbox, makeTrioProject, plan } from './project.ts';

test('init makes a sound mailbox, and never touches one that is there', async () => {
  const project = makeTrioProject();
  expect(
    (await project.enbanc('trio', 'init', 'Add search. Keep it fast.', '--max-iterations', '4')).exitCode,
  ).toBe(0);
  expect(await project.mailbox()).toMatchObject({
    schema: 'v1',
    status: 'ready',
    iteration: 0,
    max_iterations: 4,
    mission: 'Add search.',
    verdict: null,
    scope: null,
    slices: [],
    log: [],
    problems: [],
  });
  expect((await project.enbanc('trio', 'init', 'Another goal')).exitCode).toBe(2);
  expect(project.mail('GOAL.md')).toContain('Add search.');
});

test('status reads the same through CRLF, a BOM, UTF-16, letter case and stray spaces', async () => {
  const files = foreignMailbox('iteration: 2\nstatus: running', {
    'VERDICT.md': 'VERDICT: ITERATE scope=local:a.js\n',
    'REPORT.md': '',
  });
  const project = makeTrioProject({}, { files });
  const expected = await project.mailbox();
  expect(expected).toMatchObject({
    iteration: 2,
    paths: ['a.js'],
    slices: [{ id: 'work' }],
    log: [{ role: 'lead' }],
    problems: [],
  });
  const variants = [
    (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text) => text.replaceAll(/\w+:|yaml|planned|iter |lead/g, (word) => word.toUpperCase()),
    (text) => text.replaceAll(/^.+$/gm, ' $& \t').trimEnd(),
  ];
  for (const vary of variants) {
    project.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, vary(text)])));
    expect(await project.mailbox()).toEqual(expected);
  }
});

test('check exits 0, 1 or 2, and counts no commit from before its slice was planned', async () => {
  const project = makeTrioProject();
  const commit = (subject) => project.git('commit', '--allow-empty', '--message', subject);
  const check = async (...flags) => {
    const { exitCode, stdout, stderr } = await project.enbanc('trio', 'check', ...flags);
    return `${exitCode} ${stdout}${stderr}`;
  };
  commit('slice(docs): from an earlier loop');
  project.write({
    'loop/PLAN.md': plan('docs', 'code', 'idea').replace('[idea.txt]', '["api:Idea", loop/notes.md]'),
  });
  project.commit('Plan');
  commit('slice(code): write it');
  commit('Mention slice(docs): only in passing');

  expect(await check()).toMatch(/^1 The commit gate fails:\n {2}docs +needs a commit[^\n]*$/);
  expect(await check('--slice', 'code')).toMatch(/^0 /);
  expect(await check('--slice', 'cdoe')).toMatch(/^2 .*Did you mean "code"/);
  commit('slice(docs): write them');
  expect(await check('--mailbox', 'loop')).toMatch(/^0 .*2 slices committed/);
  project.write({ 'loop/PLAN.md': plan('docs').replace('planned', 'soon') });
  expect(await check()).toMatch(/^2 .*PLAN.md, line 7: status is "soon"/);
});

test('drift reports what slices touched against what they declared, and skips a mailbox with no plan', async () => {
  const project = makeTrioProject();
  for (const id of ['a', 'b']) {
    project.write({ [`${id}.txt`]: id, 'shared.txt': id });
    project.commit(`slice(${id}): write it`);
  }
  project.write({
    'loop/PLAN.md': plan('a', 'b', 'c').replaceAll('status: planned', 'iteration: 1'),
    'loop-old/LOG.md': '# Log\n',
  });
  expect(await project.json('trio', 'drift')).toMatchObject({
    mailboxes_scanned: 1,
    total_slices: 3,
    slices_with_commits: 2,
    slices_with_commits_pct: 66.7,
    slices_with_declared_untouched: 1,
    total_undeclared_touches: 2,
    top_undeclared_paths: [{ path: 'shared.txt', count: 2 }],
    pairwise_hazards_total: 1,
    mailboxes: [
      { slices: [{ actual_touched: ['a.txt', 'shared.txt'] }, {}, { declared_untouched: ['c.txt'] }] },
    ],
  });
});
