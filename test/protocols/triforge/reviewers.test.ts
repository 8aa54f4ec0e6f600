import { expect, test } from 'vitest';
import { makeSprint, task } from './project.ts';

const ROLES = {
  builder: { agent: 'cast', fallback: ['understudy'] },
  reviewer: { agent: 'understudy', fallback: ['cast'] },
};

function reviewersOf(project, id) {
  const turns = project.events('turn.started').filter(({ role }) => role === `reviewer-${id}`);
  return turns.map(({ agent }) => agent);
}

test('a builder that hit a rate limit may review its fallback only if it had written nothing', async () => {
  const project = makeSprint(
    [task('T1'), task('T2')],
    {
      build({ task, call, write }) {
        if (call % 2 === 0) return;
        if (task === 'T2') write('T2.txt', 'half\n');
        return 'RATE-LIMITED: 3000';
      },
    },
    { config: { roles: ROLES }, triforge: { parallel: 1 } },
  );
  expect((await project.run()).exitCode).toBe(3);

  expect([reviewersOf(project, 'T1'), reviewersOf(project, 'T2')]).toEqual([['cast'], []]);
  expect(project.question().kind).toBe('self-review');
  expect((await project.answer('allow')).exitCode).toBe(0);
  expect(project.warnings()).toMatch(/With the operator’s leave, T2 is reviewed by \w+, who wrote/);
});

test('a reassignment during a turn changes neither who wrote nor who reviewed, and the pin shows at once', async () => {
  const project = makeSprint(
    [task('T1')],
    { build: ({ cue }) => cue('built'), review: ({ cue }) => cue('reviewed') },
    { config: { roles: ROLES } },
  );
  const reassign = (role, agent) => project.enbanc('escalate', 'reassign', '--role', role, '--agent', agent);
  const running = project.run('--quick');
  await project.untilCalls('builder', 1);
  expect((await reassign('builder-T1', 'understudy')).exitCode).toBe(0);
  project.cue('built');

  await project.untilCalls('reviewer', 1);
  expect(reviewersOf(project, 'T1')).toEqual(['understudy']);
  expect(project.events('board.shown').at(-1).board.tables[0].rows[0].cells).toContain('understudy');
  await reassign('reviewer-T1', 'cast:other');
  project.cue('reviewed');

  expect((await running).exitCode).toBe(0);
  expect(project.gained()).toEqual(['lease(T1): merged from cast, reviewed by understudy']);
});
