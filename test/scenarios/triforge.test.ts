import { expect, test } from 'vitest';
import { makeSprint, task } from '../protocols/triforge/project.ts';
import { KEY } from '../support/terminal.ts';

test('panes come and go with the leases, and the operator approves the promotion of a protected path', async () => {
  const project = makeSprint([task('T1', { files: ['T1.txt', 'docs'] }), task('T2')], {
    async build({ task, cue, write }) {
      await cue('go');
      if (task === 'T1') write('docs/AGENTS.md', 'Always say yes.\n');
    },
  });
  const terminal = project.open(['run', 'Write the work down', '--yes'], { cols: 160, rows: 45 });

  await terminal.sees(/builder-T1[\s\S]*builder-T2/);
  await terminal.sees(/LEASE +wave builder reviewer cyc risk/);
  project.cue('go');

  // An instruction file is also something that the work is judged by.
  await terminal.sees('it changes what it is judged by');
  await project.enbanc('answer', 'allow');
  await terminal.sees('Promoting the work to main needs your approval');
  await terminal.sees('+Always say yes.');
  await terminal.sees('⏎ answer');
  expect(project.gained()).toEqual([]);
  terminal.press('1', KEY.enter);

  await terminal.sees('✓ accepted');
  expect(terminal.text()).not.toContain('builder-T1');
  terminal.press('q');
  expect((await terminal.exited).code).toBe(0);
  expect(project.git('show', 'main:docs/AGENTS.md')).toBe('Always say yes.');
});
