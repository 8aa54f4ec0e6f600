import { expect, test } from 'vitest';
import { FOREIGN } from '../protocols/trident/foreign-folder.ts';
import { makeTridentProject } from '../protocols/trident/project.ts';
import { KEY } from '../support/terminal.ts';

test('the third strike shows all three positions, and the operator accepts with the risks written down', async () => {
  const project = makeTridentProject(
    {
      discriminator: () => ({ findings: [{ text: 'crashes on empty input', blocking: true }] }),
      arbiter: () => ({ passed: false, summary: 'It still crashes.' }),
    },
    { files: { '.trident/work/generator.md': FOREIGN } },
  );
  const terminal = project.open(['trident', 'apply', '--yes']);

  await terminal.sees('Third strike: the Arbiter still refuses after three fixes.');
  for (const role of ['generator', 'discriminator', 'arbiter']) {
    await terminal.sees(`The view of the ${role}.`);
  }
  expect(project.record('generator.md')).toContain('- Status: implementing');

  await terminal.sees('⏎ answer');
  terminal.press(KEY.escape);
  await terminal.sees(/\[gate\][\s\S]*Correctness[\s\S]*strikes 3 of 3/);
  terminal.press('i', '2', KEY.enter);
  terminal.press('empty input cannot occur', KEY.enter);
  await terminal.sees('✓ overridden');
  terminal.press('q');

  expect((await terminal.exited).code).toBe(0);
  expect(terminal.raw()).toContain('Completion Report');
  expect(project.record('apply-log.md')).toContain('risks written down: empty input cannot occur');
  expect(project.calls('generator').map(({ job }) => job)).toEqual([
    ...Array(5).fill('implement'),
    'position',
  ]);
});

test('archive asks which task is meant, and offers to make a skill of what was learned', async () => {
  const done = FOREIGN.replace(': ready', ': done');
  const files = {
    '.trident/other/generator.md': done,
    '.trident/work/generator.md': done,
    '.trident/work/discriminator.md': '## Codebase Patterns Learned\n- [v1] Errors carry a code\n',
  };
  const project = makeTridentProject({}, { files });
  const terminal = project.open(['trident', 'archive']);

  await terminal.sees('Which task do you want to archive?');
  terminal.press('2', KEY.enter);
  await terminal.sees(/Archive Report[\s\S]*reusable skill\? \[y\/N\]/);
  terminal.press('y', KEY.enter);

  expect((await terminal.exited).code).toBe(0);
  expect(project.read('.agents/skills/work/SKILL.md')).toContain(
    '## Patterns to follow\n\n- Errors carry a code',
  );
});
