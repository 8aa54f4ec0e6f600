import { expect, test } from 'vitest';
import { foreignMailbox, makeTrioProject, plan } from './project.ts';

test('a loop that stopped at the commit gate goes on when it is resumed, and the lead is told why', async () => {
  const project = makeTrioProject({
    build: ({ number, write }) =>
      number === 1 ? (write('work.txt', 'uncommitted\n') ?? 'Built.') : undefined,
  });
  expect((await project.run()).exitCode).toBe(1);
  expect((await project.enbanc('resume')).exitCode).toBe(0);
  const plans = project.calls('lead').filter(({ job }) => job === 'plan');
  expect(plans[1].brief).toContain('slice work has no commit');
});

test('an open loop that stopped on idle passes goes on when it is resumed', async () => {
  const project = makeTrioProject({ 'lead-pass': ({ call }) => (call <= 3 ? 'Thinking.' : undefined) });
  await project.enbanc('trio', 'init', 'Write the work down', '--open-loop');
  project.write({ 'loop/PLAN.md': plan('work') });
  expect((await project.run()).exitCode).toBe(1);
  expect((await project.enbanc('resume')).exitCode).toBe(0);
});

test('a run that found its mailbox out of iterations takes one more when it is resumed', async () => {
  const project = makeTrioProject({}, { files: foreignMailbox('iteration: 10\nstatus: running') });
  expect((await project.run()).exitCode).toBe(1);
  expect(project.calls()).toEqual([]);
  expect((await project.enbanc('resume', '--max-iterations', '1')).exitCode).toBe(0);
});
