import { type Candidate, prose, userInput } from 'enbanc';
import type { Learned } from '../replies/reviews.ts';
import { type Reviews, verdictsOf } from '../rules/gate.ts';
import { newChecklist, tasksIn, tickChecklist } from './checklist.ts';
import { recordAssessment, recordDesignNote, recordOpinion, type Stamp } from './entries.ts';
import { blocks, fitted, nested, outline, type Section, section } from './markdown.ts';
import { codeWord, issueList, reviewText } from './review-text.ts';
import type { ApplyLog, Task } from './task.ts';
import { currentVersion } from './version.ts';

const ROUNDS = ['Implement and Review', 'Fix and Re-review', 'Arbiter and Collaborative Fixes'];

/** How a round that has not begun is marked, here and in the original's files. */
const UNUSED = /^\W*(skipped|pending|not (needed|reached|started))|\((skipped|pending)\)/i;

const WORK_TITLES = ['Implementation', 'Fixes Applied', 'Collaborative Fixes'];
const MOST_ACCOUNT_LINES = 30;
const MOST_TASKS_LOGGED = 20;

/** When the file grows too long, the oldest entries of each round shrink to their heading. */
export function applyLogFile({ slug, design }: Task, { lead, rounds }: ApplyLog): string {
  const unused = design.status === 'implementing' ? 'Pending.' : 'Skipped.';
  const render = (inFull: number): string =>
    section(
      1,
      `Apply Log — ${slug}`,
      lead,
      ...ROUNDS.map((label, index) =>
        section(2, `Round ${index + 1} — ${label}`, condensed(rounds[index] ?? unused, inFull)),
      ),
    );
  return fitted(Math.max(...rounds.map((round) => outline(round, 3).sections.length)), render);
}

export function parseApplyLog(text: string): ApplyLog {
  const { lead, sections } = outline(text, 2);
  const rounds = sections.filter(({ title }) => /^round \d/i.test(title)).slice(0, ROUNDS.length);
  const begun = rounds.findLastIndex(hasBegun) + 1;
  return {
    lead: lead.replace(/^# .*/, '').trim(),
    rounds: begun > 0 ? rounds.slice(0, begun).map(({ body }) => body) : [''],
  };
}

/** The verdicts of a round in order, such as `Discriminator FAIL`. */
export function verdictsIn(round: string): string[] {
  return outline(round, 3).sections.flatMap(({ title, body }) => {
    const reviewer = userInput.spellingAmong(['Discriminator', 'Arbiter'], /^[a-z]*/i.exec(title)?.[0] ?? '');
    const verdict = /Verdict\W+(PASS|FAIL)/i.exec(`${title}\n${body}`)?.[1]?.toUpperCase();
    return reviewer && verdict ? `${reviewer} ${verdict}` : [];
  });
}

/** Has later entries go into `round`. A task that was not `implementing` yet gets a new `tasks.md` and `apply-log.md`. */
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
export function recordSubmission(task: Task, candidate: Candidate, account: string | null): void {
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

export function recordCodeReviews(
  task: Task,
  candidate: Candidate,
  reviews: Reviews,
  learned: Learned,
  stamp: Stamp,
): void {
  const { assessment, opinions } = reviews;
  const round = roundOf(task);
  const wasRun = verdictsOf(reviews).some(({ passed, level }) => passed && level !== null);
  task.checklist = tickChecklist(task, candidate, wasRun);
  if (assessment) {
    const title = round === 1 ? 'Discriminator Review' : 'Discriminator Re-review';
    log(
      task,
      title,
      `- Reviewer: ${stamp.models.discriminator}\n${reviewText(assessment, codeWord(assessment))}`,
    );
    recordAssessment(task, `r${round}`, assessment, codeWord(assessment), learned);
  }
  for (const opinion of opinions) {
    log(
      task,
      'Arbiter Review',
      `- Reviewer: ${stamp.models[opinion.role]}\n${reviewText(opinion, codeWord(opinion))}`,
    );
    recordOpinion(task, opinion, { phase: `apply round ${round}`, word: codeWord(opinion) }, stamp);
  }
}

export function recordApplyNote(task: Task, operatorNote: string): void {
  if (operatorNote) log(task, 'Operator Decision', nested(operatorNote, 3));
}

/** Gives up this implementation. The reason is noted under the design's version, from where the Generator's brief takes it. */
export function recordGivingUp(task: Task, reviews: Reviews, operatorNote: string): void {
  const open = verdictsOf(reviews).flatMap(({ issues }) => issues);
  recordDesignNote(task, blocks(operatorNote, issueList('Open when its implementation was given up', open)));
  task.design.status = 'ready';
}

function roundOf({ applyLog }: Task): number {
  return applyLog?.rounds.length ?? 1;
}

function log({ applyLog }: Task, title: string, ...body: string[]): void {
  applyLog?.rounds.push(blocks(applyLog.rounds.pop() ?? '', section(3, title, ...body)));
}

/** Only the heading and the first line count. Further down, "skipped" is an agent's word about something else. */
function hasBegun({ title, body }: Section): boolean {
  const [opening = ''] = body.split('\n', 1);
  return !UNUSED.test(title) && !UNUSED.test(opening);
}

function condensed(round: string, inFull: number): string {
  const { lead, sections } = outline(round, 3);
  // Entries that an earlier run has shrunk stay with the headings.
  const firstWithText = sections.findIndex(({ body }) => body !== '');
  const shrunk = Math.max(sections.length - inFull, firstWithText, 0);
  const headings = sections.slice(0, shrunk).map(({ title, body }) => {
    const verdict = /Verdict: \w+/i.exec(body)?.[0];
    return section(3, verdict ? `${title} (${verdict})` : title);
  });
  const newest = sections.slice(shrunk).map(({ title, body }) => section(3, title, body));
  return blocks(lead, headings.join('\n'), ...newest);
}
