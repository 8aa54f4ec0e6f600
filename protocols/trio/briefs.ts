import { prompts } from 'enbanc';
import { retirementSubject } from './history/commits.ts';
import type { Account } from './lockstep/builders.ts';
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
import type { Sitting } from './sitting.ts';
import type { Hearing } from './turns/evaluate.ts';

type Answered = { answer: HumanAnswer | null };
/** What the commit gate found missing, on a role's second chance. */
type Retried = { breaches: string[] };

export function scoutBrief(
  sitting: Sitting,
  { reader, verdict }: { reader: string; verdict: string },
): string {
  return brief(scoutPrompt, sitting, { isForLead: reader === 'lead', verdict: quote(verdict) });
}

export function planBrief(
  sitting: Sitting,
  view: Answered & Retried & { scouting: string; verdict: string },
): string {
  const { parallel } = sitting.settings;
  const quotes = { scouting: quote(view.scouting), verdict: quote(view.verdict) };
  return brief(planPrompt, sitting, { ...view, ...quotes, parallel: parallel > 1 && parallel });
}

export function buildBrief(
  sitting: Sitting,
  view: { task: string; slice: Slice | null; isApart: boolean },
): string {
  return brief(buildPrompt, sitting, {
    ...view,
    task: quote(view.task),
    slice: view.slice && sliceView(view.slice),
  });
}

export function reviewBrief(sitting: Sitting, view: Answered & Retried & { accounts: Account[] }): string {
  const accounts = view.accounts.map(({ slice, reply }) => ({
    title: slice ?? 'The task',
    reply: quote(reply),
  }));
  return brief(reviewPrompt, sitting, { ...view, accounts });
}

export function repairBrief(sitting: Sitting, view: Retried & { verdict: string; paths: string[] }): string {
  return brief(repairPrompt, sitting, { ...view, verdict: quote(view.verdict) });
}

/** It carries nothing that the authors said of their work. */
export function evaluateBrief(sitting: Sitting, view: Hearing & Dispatch & { diff: string }): string {
  const { candidate, answer, attempt, pin } = view;
  return brief(evaluatePrompt, sitting, {
    answer,
    attempt,
    pin: pin ?? 'none',
    isOpenLoop: sitting.settings.mode === 'open-loop',
    previous: quote(view.previous),
    scouting: quote(view.scouting),
    results: prompts.checkViews(candidate),
    files: prompts.fileList(candidate.files),
    diff: prompts.diffView(view.diff),
  });
}

export function retireBrief(
  sitting: Sitting,
  view: Record<'owed' | 'foreign' | 'slices' | 'commits' | 'faults', string[]>,
): string {
  return brief(retirePrompt, sitting, {
    ...view,
    slices: view.slices.join(', '),
    subject: retirementSubject(sitting.number),
  });
}

export function leadPassBrief(
  sitting: Sitting,
  view: Answered & Backlog & { verdict: string | null },
): string {
  const faults = view.faults.map((fault) => ({ ...fault, scope: fault.scope.join(', ') }));
  return brief(leadPassPrompt, sitting, { ...view, faults, verdict: quote(view.verdict) });
}

export function gradeBrief(
  sitting: Sitting,
  view: Answered & { slice: Slice; sha: string; diff: string },
): string {
  return brief(gradePrompt, sitting, {
    ...view,
    slice: sliceView(view.slice),
    diff: prompts.diffView(view.diff),
  });
}

/** Every brief may place the shared parts. */
function brief(
  prompt: string,
  { mailbox, settings, number, goal, run }: Sitting,
  view: Record<string, unknown> & Partial<Answered>,
): string {
  const common = {
    mailbox: mailbox.folder,
    mailboxPath: settings.mailbox,
    iteration: number,
    goal: quote(goal),
    isData: isDataGoal(goal),
    checks: run.checks.map(({ command }) => command),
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
