import { type Candidate, prompts, prose, type Run } from 'enbanc';
import designPrompt from '../prompts/design.md';
import implementPrompt from '../prompts/implement.md';
import { EMPHASIS } from '../replies/design.ts';
import type { Hearing } from '../rules/decision.ts';
import { LAST_ROUND, type Standing } from '../rules/strikes.ts';
import { tasksIn } from '../task/checklist.ts';
import { blocks, bodyOf, section } from '../task/markdown.ts';
import { codeWord, reviewText } from '../task/review-text.ts';
import type { Task } from '../task/task.ts';
import { commentaryIn, currentVersion } from '../task/version.ts';
import { taskView } from './common.ts';

/** Work that was put before the reviewers, and what became of it. */
export interface Submission {
  round: number;
  /** The Generator's. Null when the work was reviewed as it stood. */
  account: string | null;
  candidate: Candidate;
  hearing: Hearing;
  ruling: string;
}

export function designBrief(task: Task, skills: Run['skills'], isFresh: boolean): string {
  const last = currentVersion(task.design);
  return prompts.fill(designPrompt, {
    ...taskView(task, task.design.visual || last.number === 0),
    next: last.number + 1,
    isRevision: last.number > 0,
    isFresh,
    feedback: commentaryIn(last),
    skills: isFresh
      ? skills.map((skill) => ({ ...skill, description: prose.oneLine(skill.description) }))
      : [],
    taskTypes: Object.keys(EMPHASIS).join(', '),
  });
}

interface ImplementInput {
  task: Task;
  checks: Run['checks'];
  standing: Standing;
  earlier: Submission[];
}

export function implementBrief({ task, checks, standing, earlier }: ImplementInput): string {
  const last = earlier.at(-1);
  return prompts.fill(implementPrompt, {
    ...taskView(task),
    round: standing.round,
    isLastRound: standing.round === LAST_ROUND,
    tasks: prose.bullets(tasksIn(task.checklist ?? '')),
    feedback: last ? feedbackOn(earlier) : savedFeedback(task),
    redChecks: last ? prompts.checkViews(last.candidate).filter(({ passed }) => !passed) : [],
    checks,
  });
}

/** The reviews since the Generator last worked: the last round opens with one that it did not submit for. */
function feedbackOn(earlier: Submission[]): string {
  const unseen = earlier.slice(earlier.findLastIndex(({ account }) => account !== null));
  const parts = unseen.flatMap(({ hearing: { assessment, opinions }, ruling }) => [
    assessment ? section(3, 'The Discriminator', reviewText(assessment, codeWord(assessment), Infinity)) : '',
    ...opinions.map((opinion) => section(3, 'The Arbiter', reviewText(opinion, codeWord(opinion), Infinity))),
    ruling && section(3, 'The operator', ruling),
  ]);
  return blocks(...parts);
}

/** Where an earlier run or an abandoned attempt left off. */
function savedFeedback({ design, applyLog }: Task): string {
  return applyLog?.rounds.findLast(Boolean) ?? bodyOf(currentVersion(design).body, 4, 'Operator');
}
