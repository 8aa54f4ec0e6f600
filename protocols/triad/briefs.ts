import { type Candidate, type ChangedFile, type Prompt, prompts, prose } from 'enbanc';
import type { Hearing, Round } from './cycle.ts';
import { operatorsWords } from './instructions.ts';
import closePrompt from './prompts/close.md';
import requestPrompt from './prompts/request.md';
import resultPrompt from './prompts/result.md';
import taskPrompt from './prompts/task.md';
import verifyPrompt from './prompts/verify.md';
import { isMustFix, type Reply } from './replies.ts';

export function implement(round: Round): Prompt {
  return prompts.fill(requestPrompt, { ...common(round), action: 'request', isFirst: true });
}

export function fix(round: Round, last: Hearing): Prompt {
  return prompts.fill(requestPrompt, { ...common(round), action: 'fix', review: reviewView(last) });
}

export function sendBack(round: Round, last: Hearing): Prompt {
  return prompts.fill(requestPrompt, {
    ...common(round),
    action: 'request',
    fixed: last.result.reply.artifact,
  });
}

export function verify(
  round: Round,
  candidate: Candidate,
  request: Reply<'request'>,
  files: ChangedFile[],
): Prompt {
  const { start, hearings } = round.cycle;
  const last = hearings.at(-1);
  return prompts.fill(verifyPrompt, {
    ...common(round),
    start: start.head?.slice(0, 12),
    files: prompts.fileList(files),
    results: prompts.checkViews(candidate),
    request: request.artifact,
    message: quoted(request.message),
    earlier: last && { ...reviewView(last), hadPassed: last.gate.passed },
  });
}

export function result(
  round: Round,
  candidate: Candidate,
  request: Reply<'request'>,
  message?: string,
): Prompt {
  const view = {
    ...common(round),
    results: prompts.checkViews(candidate),
    request: request.artifact,
    message: quoted(message),
  };
  return ({ isFresh }) => prompts.fill(resultPrompt, { ...view, isFresh });
}

export function close(round: Round, hearing: Hearing): Prompt {
  return prompts.fill(closePrompt, { ...common(round), review: reviewView(hearing) });
}

function common({ cycle, documents }: Round): object {
  const { run, number, handover } = cycle;
  const task = prompts.fill(taskPrompt, {
    task: run.task,
    isLater: number > 1,
    document: handover.task,
    message: quoted(handover.message),
  });
  return { cycle: number, task: task.trimEnd(), checks: run.checks, documents };
}

function reviewView(hearing: Hearing): object {
  const { result, candidate } = hearing;
  return {
    path: result.reply.artifact,
    words: quoted(result.reply.message),
    findings: result.reply.findings.map((finding) => ({
      class: isMustFix(finding) ? 'must-fix' : (finding.class ?? 'record-only'),
      place: prose.placeOf(finding),
      text: finding.text,
    })),
    redChecks: prompts.checkViews(candidate).filter(({ passed, advisory }) => !passed && !advisory),
    operator: operatorsWords(hearing),
  };
}

function quoted(message?: string): string | null {
  return message ? prompts.fenced(message) : null;
}
