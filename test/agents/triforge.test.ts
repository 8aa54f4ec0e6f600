import { expect, test } from 'vitest';
import { makeSprint, task } from '../protocols/triforge/project.ts';
import { rigAgents } from './rig.ts';

function answer({ model, body }) {
  const reply = (fields) => ({ text: JSON.stringify(fields) });
  if (model === 'mock-builder') {
    if (body.includes('edit-has-run')) return reply({ summary: 'Wrote T1.txt.' });
    return { shell: 'echo by-the-builder > T1.txt && echo edit-has-run' };
  }
  if (model === 'mock-reviewer') {
    const review = { summary: 'Fine.', findings: [] };
    const isLane = body.includes('You are the logic lane');
    return reply(
      isLane
        ? { ...review, review_scope: ['T1.txt'], coverage: 'complete' }
        : { ...review, status: 'APPROVED' },
    );
  }
  if (body.includes('plan the sprint')) return reply({ tasks: [task('T1')] });
  if (body.includes('You check the plan')) return reply({ verdict: 'APPROVED', problems: [] });
  return reply(body.includes('You are the analyst') ? { architecture: 'One file.' } : { summary: 'Done.' });
}

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('%s builds in its worktree, %s reviews, and the task is promoted', async (builder, reviewer) => {
  const { env, model } = await rigAgents(answer);
  const project = makeSprint([], {}, { env });
  const seats = [
    `default=${builder}:mock-other`,
    `builder=${builder}:mock-builder`,
    `reviewer=${reviewer}:mock-reviewer`,
  ];
  const { exitCode, stdout } = await project.run(...seats.flatMap((seat) => ['--agent', seat]));

  expect({ exitCode, stdout }).toMatchObject({ exitCode: 0 });
  expect(project.gained()).toEqual([
    `lease(T1): merged from ${builder}:mock-builder, reviewed by ${reviewer}:mock-reviewer`,
  ]);
  expect(project.git('show', 'main:T1.txt')).toBe('by-the-builder');
  expect(model.requests.find((request) => request.model === 'mock-reviewer').body).toContain(
    '+by-the-builder',
  );
});
