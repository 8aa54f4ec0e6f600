import { expect, test } from 'vitest';
import { builtIns } from '../../src/api/built-in.ts';
import { pipelineFaults } from '../support/pipeline.ts';
import { makeProject, readLines } from '../support/project.ts';

const ANSWERS = { command: 'allow', 'human-gate': 'finish' };
/** What a demo is there to show. */
const STORIES = {
  queue: { type: 'task.merged', setback: 'it conflicts with the branch in src/index.js' },
  'best-of': {
    type: 'submission.picked',
    why: expect.stringMatching(/^Candidate 2 wins.*prefer 2 to 1.*Candidate 3 drops out: With the tests/s),
  },
};

test.each(builtIns.map(({ name }) => name))('the demo of %s goes as its pipeline says', async (name) => {
  const project = makeProject();
  await project.enbanc('demo', name, '--detach');
  const outcome = async () => {
    const { questions, outcome } = await project.status();
    for (const { id, kind } of questions) await project.enbanc('answer', ANSWERS[kind], '--question', id);
    return outcome;
  };
  await expect.poll(outcome, { interval: 1000, timeout: 200_000 }).toBe('accepted');

  expect(pipelineFaults(project.events())).toEqual([]);
  if (STORIES[name])
    expect(project.events(STORIES[name].type)).toContainEqual(expect.objectContaining(STORIES[name]));
});

test('a pipeline in the wrong order is found out', () => {
  expect(pipelineFaults(readLines('test/journals/v2/triforge.jsonl'))).toEqual([
    'iteration 1: tester begins after a later stage, in analyst lead build review tester checks gate',
  ]);
});
