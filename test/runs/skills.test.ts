import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

test('in native mode, an agent that lists no skills gets the text in its brief, with one warning', async () => {
  const project = makeProject({
    config: { skills: { mode: ' Native' }, roles: { adversarial: { skills: ['fuzzing'] } } },
    files: { 'skills/fuzzing/SKILL.md': 'Feed it random bytes.\n' },
    cast: { adversarial: ({ brief }) => (brief.includes('Your last attempt') ? undefined : 'not JSON') },
  });
  await project.run();

  expect(project.calls('adversarial').map(({ brief }) => brief.includes('random bytes'))).toEqual([
    true,
    true,
  ]);
  expect(project.events('warning.raised').filter(({ text }) => text.includes('fuzzing'))).toMatchObject([
    {
      text: 'adversarial gets the skill fuzzing in its brief, since cast cannot be given a skill for one turn.',
    },
  ]);
});
