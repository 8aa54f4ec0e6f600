import { type Candidate, type Prompt, prompts } from 'enbanc';
import positionPrompt from '../prompts/position.md';
import type { Task } from '../task/task.ts';
import { taskView, workView } from './common.ts';
import { memoryView } from './reviewers.ts';

export type Role = 'generator' | 'discriminator' | 'arbiter';

/** Asks a role for its view at an impasse. The Arbiter is as fresh here as anywhere. */
export function positionBrief(role: Role, task: Task, candidate: Candidate): Prompt {
  return ({ isFresh }) =>
    prompts.fill(positionPrompt, {
      ...taskView(task),
      ...workView(candidate),
      ...(role === 'discriminator' ? memoryView(task, isFresh) : {}),
      [role]: true,
      isCode: task.design.status === 'implementing',
    });
}
