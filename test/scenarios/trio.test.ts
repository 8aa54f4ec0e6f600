import { expect, test } from 'vitest';
import { foreignMailbox, makeTrioProject } from '../protocols/trio/project.ts';
import { KEY } from '../support/terminal.ts';

test('the operator reads a human check in the inbox, answers it, and the work ships', async () => {
  const project = makeTrioProject({
    evaluate: ({ brief, rule }) =>
      brief.includes('> the banner is green')
        ? rule('SHIP', '## Criteria results\n- the file exists: PASS\n- the banner: PASS — a person saw it\n')
        : rule(
            'NEEDS_HUMAN',
            '## Criteria results\n- the banner: unverified\n## Human check\n1. Look at the banner.\n',
          ),
  });
  const terminal = project.open(['run', 'Write the work down', '--yes']);

  await terminal.sees('1. Look at the banner.');
  await terminal.sees('⏎ answer');
  terminal.press(KEY.escape);
  await terminal.sees(/unverified 1[\s\S]*repairs 0 of 2[\s\S]*SLICES[\s\S]*work +building/);
  terminal.press('i', '1', KEY.enter);
  terminal.press('the banner is green', KEY.enter);
  await terminal.sees('✓ accepted');
  terminal.press('q');

  expect((await terminal.exited).code).toBe(0);
  expect(project.mail('HUMAN.md')).toContain('> the banner is green');
});

test('watch follows a mailbox that another tool drives, and writes nothing', async () => {
  const project = makeTrioProject({}, { files: foreignMailbox('iteration: 1\nstatus: running') });
  const heartbeat = (pid) =>
    JSON.stringify({ schema: 1, pid, phase: 'evaluator', updated_at: new Date().toISOString() });
  const terminal = project.open(['trio', 'watch']);
  await terminal.sees(/no driver[\s\S]*work +planned[\s\S]*by another tool/);

  project.write({
    'loop/.heartbeat.json': heartbeat(process.pid),
    'loop/VERDICT.md': 'VERDICT: ITERATE\n- \u001b[2Jspeed: FAIL\n',
  });
  await terminal.sees(/live: evaluator[\s\S]*verdict: ITERATE[\s\S]*failed 1/);
  project.write({ 'loop/.heartbeat.json': heartbeat(2 ** 22 + 1) });
  await terminal.sees('orphaned');
  terminal.press('q');

  expect((await terminal.exited).code).toBe(0);
  expect(project.git('status', '--porcelain', '--ignored')).toBe(
    '?? loop/.heartbeat.json\n?? loop/VERDICT.md',
  );
});
