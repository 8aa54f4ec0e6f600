import { type Candidate, prompts } from 'enbanc';
import { retirementSubject } from './history/commits.ts';
import type { Iteration } from './iteration.ts';
import { isDataGoal } from './mailbox/goal.ts';
import { type HumanAnswer, quotedAnswer } from './mailbox/human.ts';
import type { Slice } from './mailbox/plan.ts';
import answerPrompt from './prompts/answer.md';
import buildPrompt from './prompts/build.md';
import committingPrompt from './prompts/committing.md';
import evaluatePrompt from './prompts/evaluate.md';
import evidencePrompt from './prompts/evidence.md';
import gradePrompt from './prompts/grade.md';
import groundPrompt from './prompts/ground.md';
import leadPassPrompt from './prompts/lead-pass.md';
import planPrompt from './prompts/plan.md';
import planFormatPrompt from './prompts/plan-format.md';
import repairPrompt from './prompts/repair.md';
import retirePrompt from './prompts/retire.md';
import reviewPrompt from './prompts/review.md';
import scoutPrompt from './prompts/scout.md';
import type { Backlog } from './rules/backlog.ts';
import type { Dispatch } from './rules/evaluation.ts';

/** What a builder said, for the lead's review. */
export interface Account {
  slice: string | null;
  reply: string;
}

/** What the evaluator is shown of the whole work. It holds nothing that the authors said. */
export interface EvaluationInput {
  candidate: Candidate;
  /** The last verdict, which is taken out of the file before the turn. */
  previous: string;
  answer: HumanAnswer | null;
  scouting: string | null;
}

type Answered = { answer: HumanAnswer | null };
/** What the commit gate found missing, on a role's second chance. */
type Retried = { breaches: string[] };

export function scoutBrief(
  iteration: Iteration,
  { reader, verdict }: { reader: string; verdict: string },
): string {
  return brief(scoutPrompt, iteration, { isForLead: reader === 'lead', verdict: quote(verdict) });
}

export function planBrief(
  iteration: Iteration,
  view: Answered & Retried & { scouting: string; verdict: string },
): string {
  const { parallel } = iteration.settings;
  const quotes = { scouting: quote(view.scouting), verdict: quote(view.verdict) };
  return brief(planPrompt, iteration, { ...view, ...quotes, parallel: parallel > 1 && parallel });
}

export function buildBrief(
  iteration: Iteration,
  view: { task: string; slice: Slice | null; isApart: boolean },
): string {
  return brief(buildPrompt, iteration, {
    ...view,
    task: quote(view.task),
    slice: view.slice && sliceView(view.slice),
  });
}

export function reviewBrief(
  iteration: Iteration,
  view: Answered & Retried & { accounts: Account[] },
): string {
  const accounts = view.accounts.map(({ slice, reply }) => ({
    title: slice ?? 'The task',
    reply: quote(reply),
  }));
  return brief(reviewPrompt, iteration, { ...view, accounts });
}

export function repairBrief(
  iteration: Iteration,
  view: Retried & { verdict: string; paths: string[] },
): string {
  return brief(repairPrompt, iteration, { ...view, verdict: quote(view.verdict) });
}

export function evaluateBrief(
  iteration: Iteration,
  view: EvaluationInput & Dispatch & { diff: string },
): string {
  const { candidate, answer, attempt, pin } = view;
  return brief(evaluatePrompt, iteration, {
    answer,
    attempt,
    pin: pin ?? 'none',
    isOpenLoop: iteration.settings.mode === 'open-loop',
    previous: quote(view.previous),
    scouting: quote(view.scouting),
    results: prompts.checkViews(candidate),
    files: prompts.fileList(candidate.files),
    diff: prompts.diffView(view.diff),
  });
}

export function retireBrief(
  iteration: Iteration,
  view: Record<'owed' | 'foreign' | 'slices' | 'commits' | 'faults', string[]>,
): string {
  return brief(retirePrompt, iteration, {
    ...view,
    slices: view.slices.join(', '),
    subject: retirementSubject(iteration.number),
  });
}

export function leadPassBrief(
  iteration: Iteration,
  view: Answered & Backlog & { verdict: string | null },
): string {
  const faults = view.faults.map((fault) => ({ ...fault, scope: fault.scope.join(', ') }));
  return brief(leadPassPrompt, iteration, { ...view, faults, verdict: quote(view.verdict) });
}

export function gradeBrief(
  iteration: Iteration,
  view: Answered & { slice: Slice; sha: string; diff: string },
): string {
  return brief(gradePrompt, iteration, {
    ...view,
    slice: sliceView(view.slice),
    diff: prompts.diffView(view.diff),
  });
}

/** Fills a prompt, with the values and the sections that any prompt may use. */
function brief(
  prompt: string,
  { mailbox, settings, number, goal, scope }: Iteration,
  view: Record<string, unknown> & Partial<Answered>,
): string {
  const common = {
    mailbox: mailbox.folder,
    mailboxPath: settings.mailbox,
    iteration: number,
    goal: quote(goal),
    isData: isDataGoal(goal),
    checks: scope.checks.map(({ command }) => command),
  };
  const part = (template: string, own: object = {}): string =>
    prompts.fill(template, { ...common, ...own }).trim();
  const { answer } = view;
  return prompts.fill(prompt, {
    ...common,
    ...view,
    ground: part(groundPrompt),
    committing: part(committingPrompt),
    planFormat: part(planFormatPrompt),
    evidence: part(evidencePrompt),
    answer: answer ? part(answerPrompt, { ...answer, text: quotedAnswer(answer.text) }) : null,
  });
}

function sliceView({ id, writes, reads, accepts }: Slice): object {
  return { id, writes: writes.join(', ') || 'nothing', reads: reads.join(', ') || 'nothing', accepts };
}

function quote(text: string | null): string | null {
  return text?.trim() ? prompts.fenced(text, 'markdown') : null;
}
