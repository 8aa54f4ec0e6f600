import { type Candidate, prose } from 'enbanc';
import type { Learned } from '../replies/assessment.ts';
import { type Hearing, verdictsOf } from '../rules/decision.ts';
import { newChecklist, tasksIn, tickChecklist } from './checklist.ts';
import { enterDesignRuling, enterLesson, enterOpinion, type Stamp } from './entries.ts';
import { blocks, nested, section } from './markdown.ts';
import { codeWord, issueList, reviewText } from './review-text.ts';
import type { Task } from './task.ts';
import { currentVersion } from './version.ts';

const WORK_TITLES = ['Implementation', 'Fixes Applied', 'Collaborative Fixes'];
const MOST_ACCOUNT_LINES = 30;
const MOST_TASKS_LOGGED = 20;

/** Makes `round` the one that entries go into. A task that was not yet `implementing` gets its two files. */
export function openRound(task: Task, round: number, date: string): void {
  const { design } = task;
  const isBegun = design.status === 'implementing';
  const lead = `Design: v${currentVersion(design).number} (READY)\nStarted: ${date}`;
  task.checklist = (isBegun && task.checklist) || newChecklist(task);
  task.applyLog = (isBegun && task.applyLog) || { lead, rounds: [] };
  task.applyLog.rounds[round - 1] ??= '';
  design.status = 'implementing';
}

/** `account` is null when the work is reviewed as it stands. */
export function enterSubmission(task: Task, candidate: Candidate, account: string | null): void {
  task.checklist = tickChecklist(task, candidate, false);
  if (account === null) return;
  const round = roundOf(task);
  const checks = candidate.checks.map(
    ({ command, passed, ending }) => `\`${command}\` ${passed ? 'passed' : `failed (${ending})`}`,
  );
  const tasks = round === 1 ? tasksIn(task.checklist).slice(0, MOST_TASKS_LOGGED) : [];
  log(
    task,
    WORK_TITLES[round - 1] ?? '',
    nested(account.split('\n').slice(0, MOST_ACCOUNT_LINES).join('\n'), 3),
    prose.bullets([...tasks, `Build and Tests: ${checks.join('; ') || 'no checks were given'}`]),
  );
}

export function enterCodeHearing(
  task: Task,
  candidate: Candidate,
  hearing: Hearing,
  learned: Learned,
  stamp: Stamp,
): void {
  const { assessment, opinions } = hearing;
  const round = roundOf(task);
  const wasRun = verdictsOf(hearing).some(({ passed, level }) => passed && level !== null);
  task.checklist = tickChecklist(task, candidate, wasRun);
  if (assessment) {
    const title = round === 1 ? 'Discriminator Review' : 'Discriminator Re-review';
    log(
      task,
      title,
      `- Reviewer: ${stamp.models.discriminator}\n${reviewText(assessment, codeWord(assessment))}`,
    );
    enterLesson(task, `r${round}`, assessment, codeWord(assessment), learned);
  }
  for (const opinion of opinions) {
    log(
      task,
      'Arbiter Review',
      `- Reviewer: ${stamp.models[opinion.role]}\n${reviewText(opinion, codeWord(opinion))}`,
    );
    enterOpinion(task, opinion, { phase: `apply round ${round}`, word: codeWord(opinion) }, stamp);
  }
}

export function enterApplyRuling(task: Task, ruling: string): void {
  if (ruling) log(task, 'Operator Decision', nested(ruling, 3));
}

/** Gives up this attempt at the design. Why is noted beside the design, where the Generator will be shown it. */
export function enterReturn(task: Task, hearing: Hearing, ruling: string): void {
  const open = verdictsOf(hearing).flatMap(({ issues }) => issues);
  enterDesignRuling(task, blocks(ruling, issueList('Open when its implementation was given up', open)));
  task.design.status = 'ready';
}

function roundOf({ applyLog }: Task): number {
  return applyLog?.rounds.length ?? 1;
}

function log({ applyLog }: Task, title: string, ...body: string[]): void {
  applyLog?.rounds.push(blocks(applyLog.rounds.pop() ?? '', section(3, title, ...body)));
}
