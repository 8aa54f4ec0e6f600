import { type Candidate, prompts, prose } from 'enbanc';
import arbiterCodePrompt from '../prompts/arbiter-code.md';
import arbiterDesignPrompt from '../prompts/arbiter-design.md';
import discriminatorPrompt from '../prompts/discriminator.md';
import type { DesignReply } from '../replies/design.ts';
import { LAST_ROUND } from '../rules/strikes.ts';
import type { Trigger } from '../rules/triggers.ts';
import { mustFix, type Verdict } from '../rules/verdict.ts';
import { discriminatorFile } from '../task/discriminator-file.ts';
import { bodyOf, tableIn } from '../task/markdown.ts';
import { codeWord, designWord, reviewText, scoreList } from '../task/review-text.ts';
import { scoreTable } from '../task/score-history.ts';
import type { Task } from '../task/task.ts';
import { taskView, workView } from './common.ts';
import type { Submission } from './generator.ts';

const MOST_ACCOUNT_LINES = 30;

export function discriminatorDesignBrief(task: Task, draft: DesignReply, isFresh: boolean): string {
  const { scoreHistory, visual } = task.design;
  const isFirst = scoreHistory.length === 0;
  return prompts.fill(discriminatorPrompt, {
    ...taskView(task, visual || isFirst),
    ...memoryView(task, isFresh),
    isCode: false,
    decidesVisual: isFirst && { proposed: visual ? 'is' : 'is not' },
    lastReview: lastDesignReview(task, 'Discriminator'),
    changes: !isFirst && draft.changes && prompts.fenced(draft.changes),
    declined: prose.bullets(draft.declined),
  });
}

interface CodeInput {
  task: Task;
  candidate: Candidate;
  round: number;
}

export function discriminatorCodeBrief(
  input: CodeInput & { previous: Verdict | null; account: string | null; isFresh: boolean },
): string {
  const { task, candidate, round, previous, account, isFresh } = input;
  return prompts.fill(discriminatorPrompt, {
    ...taskView(task),
    ...workView(candidate),
    ...memoryView(task, isFresh),
    isCode: true,
    round,
    lastReview: previous && reviewText({ ...previous, issues: mustFix(previous) }, codeWord(previous)),
    // A first review is blind: one who is told that code is sound finds fewer of its faults.
    changes:
      previous && account && prompts.fenced(account.split('\n').slice(0, MOST_ACCOUNT_LINES).join('\n')),
  });
}

/** An Arbiter's briefs take nothing that an earlier Arbiter said, nor the Generator's answer to it. */
export function arbiterDesignBrief(
  task: Task,
  draft: DesignReply,
  assessment: Verdict,
  triggers: Trigger[],
): string {
  const answersAnArbiter =
    lastDesignReview(task, 'Arbiter') !== '' || lastDesignReview(task, 'Operator') !== '';
  return prompts.fill(arbiterDesignPrompt, {
    ...taskView(task),
    concerns: prose.bullets(triggers.map(({ concern }) => concern)),
    review: reviewText(assessment, designWord(assessment)),
    previousScores: scoreList(task.design.scoreHistory.at(-1)?.scores ?? {}),
    changes: !answersAnArbiter && draft.changes && prompts.fenced(draft.changes),
    blindSpots: prose.bullets(task.knowledge.blindSpots),
  });
}

export function arbiterCodeBrief(
  input: CodeInput & { assessment: Verdict | null; earlier: Submission[] },
): string {
  const { task, candidate, round, assessment, earlier } = input;
  const strikes = earlier.flatMap(({ round: struck, hearing: { assessment: given } }) =>
    given?.passed === false
      ? `Round ${struck}: FAIL, with ${prose.counted(mustFix(given).length, 'must-fix issue')} of ${given.issues.length}`
      : [],
  );
  return prompts.fill(arbiterCodePrompt, {
    ...taskView(task),
    ...workView(candidate),
    isLastRound: round === LAST_ROUND,
    review: assessment && reviewText(assessment, codeWord(assessment)),
    strikes: prose.bullets(strikes),
  });
}

/** What the Generator declines of the Discriminator's. Where only an Arbiter asked for anything, that is nothing. */
export function disputes(task: Task, { declined }: DesignReply): string[] {
  const [, ...rows] = tableIn(lastDesignReview(task, 'Discriminator'));
  const hasSuggested = rows.some(([, , ...issues]) => issues.some(Boolean));
  return hasSuggested || lastDesignReview(task, 'Arbiter') === '' ? declined : [];
}

/** A Discriminator that has lost its conversation gets all that was kept of it. One that has not gets a reminder. */
export function memoryView(task: Task, isFresh: boolean): object {
  const { facts, blindSpots, assessments } = task.knowledge;
  if (!isFresh) return { facts: prose.bullets(facts), blindSpots: prose.bullets(blindSpots) };
  const hasPast = [facts, assessments, task.design.scoreHistory].some((kept) => kept.length > 0);
  const knowledge = prompts.fenced(discriminatorFile(task), 'markdown');
  return { recovery: hasPast && { knowledge, scoreHistory: scoreTable(task.design) } };
}

/** What one party said of the last version that was reviewed before the current one. */
function lastDesignReview({ design }: Task, party: string): string {
  const reviewed = design.versions
    .slice(0, -1)
    .findLast(({ body }) => bodyOf(body, 4, 'Discriminator') !== '');
  return bodyOf(reviewed?.body ?? '', 4, party);
}
