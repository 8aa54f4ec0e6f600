import { type Candidate, type Prompt, prompts, prose, type Run } from 'enbanc';
import arbiterCodePrompt from './prompts/arbiter-code.md';
import arbiterDesignPrompt from './prompts/arbiter-design.md';
import designPrompt from './prompts/design.md';
import discriminatorPrompt from './prompts/discriminator.md';
import implementPrompt from './prompts/implement.md';
import positionPrompt from './prompts/position.md';
import { type DesignReply, EMPHASIS } from './replies/design.ts';
import type { Trigger } from './rules/convergence.ts';
import { applicable, DIMENSIONS } from './rules/dimensions.ts';
import { mustFix, type Verdict } from './rules/gate.ts';
import { LAST_ROUND, type RoundState, type Submission } from './rules/strikes.ts';
import { tasksIn } from './task/checklist.ts';
import { scoreTable } from './task/generator-file.ts';
import { blocks, bodyOf, nested, section, tableIn } from './task/markdown.ts';
import { codeWord, designWord, reviewText, scoreList } from './task/review-text.ts';
import { discriminatorFile } from './task/reviewer-files.ts';
import type { Task } from './task/task.ts';
import { commentaryIn, currentVersion, designIn } from './task/version.ts';

const MOST_ACCOUNT_LINES = 30;
const MOST_FILES = 40;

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
  state: RoundState;
  earlier: Submission[];
}

export function implementBrief({ task, checks, state, earlier }: ImplementInput): string {
  const last = earlier.at(-1);
  return prompts.fill(implementPrompt, {
    ...taskView(task),
    round: state.round,
    isLastRound: state.round === LAST_ROUND,
    tasks: prose.bullets(tasksIn(task.checklist ?? '')),
    feedback: last ? feedbackOn(earlier) : savedFeedback(task),
    redChecks: last ? prompts.checkViews(last.candidate).filter(({ passed }) => !passed) : [],
    checks,
  });
}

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
    // The first review does not get the Generator's account: a reviewer who is told that code is sound finds fewer faults.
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
  const strikes = earlier.flatMap(({ round: struck, reviews: { assessment: given } }) =>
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

/** Asks a role for its view at an impasse. Here too, the Arbiter is shown no earlier opinion. */
export function positionBrief(role: string, task: Task, candidate: Candidate): Prompt {
  return ({ isFresh }) =>
    prompts.fill(positionPrompt, {
      ...taskView(task),
      ...workView(candidate),
      ...(role === 'discriminator' ? memoryView(task, isFresh) : {}),
      [role]: true,
      isCode: task.design.status === 'implementing',
    });
}

/**
 * The Discriminator's suggestions that the Generator declines. If only an Arbiter made any, there are none, so that
 * its opinion does not reach the next Arbiter.
 */
export function disputes(task: Task, { declined }: DesignReply): string[] {
  const [, ...rows] = tableIn(lastDesignReview(task, 'Discriminator'));
  const hasSuggested = rows.some(([, , ...issues]) => issues.some(Boolean));
  return hasSuggested || lastDesignReview(task, 'Arbiter') === '' ? declined : [];
}

/** A Discriminator that has lost its conversation gets all of `discriminator.md`. Otherwise it gets a short reminder. */
function memoryView(task: Task, isFresh: boolean): object {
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

/** What every brief may show. It has the latest design only, and none of what was said about it. */
function taskView({ design }: Task, visual = design.visual): object {
  const version = currentVersion(design);
  const dimensions = applicable(visual);
  return {
    request: prompts.fenced(design.request),
    version: version.number,
    design: prompts.fenced(designIn(version), 'markdown'),
    context: nested(design.context, 2),
    language: design.language,
    visual,
    emphasis: Object.hasOwn(EMPHASIS, design.taskType) ? EMPHASIS[design.taskType] : null,
    dimensions: dimensions.map((dimension) => DIMENSIONS[dimension]),
    // Placeholders rather than figures, which a model would lean towards.
    scoresSketch: `{${dimensions.map((dimension) => `"${dimension}": <1 to 10>`).join(', ')}}`,
  };
}

/** The changed files and the checks. There is no diff, so that a brief stays short: reviewers open the files. */
function workView(candidate: Candidate): object {
  return { files: prompts.fileList(candidate.files, MOST_FILES), checks: prompts.checkViews(candidate) };
}

/** All reviews since the Generator last worked. There can be two, as the last round opens with a review of its own. */
function feedbackOn(earlier: Submission[]): string {
  const unseen = earlier.slice(earlier.findLastIndex(({ account }) => account !== null));
  const parts = unseen.flatMap(({ reviews: { assessment, opinions }, operatorNote }) => [
    assessment ? section(3, 'The Discriminator', reviewText(assessment, codeWord(assessment), Infinity)) : '',
    ...opinions.map((opinion) => section(3, 'The Arbiter', reviewText(opinion, codeWord(opinion), Infinity))),
    operatorNote && section(3, 'The operator', operatorNote),
  ]);
  return blocks(...parts);
}

/** The feedback in the task's files, from an earlier run or from an attempt that was given up. */
function savedFeedback({ design, applyLog }: Task): string {
  return applyLog?.rounds.findLast(Boolean) ?? bodyOf(currentVersion(design).body, 4, 'Operator');
}
