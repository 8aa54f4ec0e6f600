import { type Candidate, type ChangedFile, type Prompt, prompts, prose } from 'enbanc';
import { type JudgedRound, type OpenRound, operatorsWords } from './cycle.ts';
import closePrompt from './prompts/close.md';
import requestPrompt from './prompts/request.md';
import resultPrompt from './prompts/result.md';
import taskPrompt from './prompts/task.md';
import verifyPrompt from './prompts/verify.md';
import { isMustFix, type Reply } from './replies.ts';

export function implement(open: OpenRound): Prompt {
  return () => prompts.fill(requestPrompt, { ...common(open), action: 'request', isFirst: true });
}

export function fix(open: OpenRound, last: JudgedRound): Prompt {
  return () => prompts.fill(requestPrompt, { ...common(open), action: 'fix', review: reviewView(last) });
}

export function requestAfterFix(open: OpenRound, last: JudgedRound): Prompt {
  return () =>
    prompts.fill(requestPrompt, {
      ...common(open),
      action: 'request',
      fixed: last.result.reply.artifact,
    });
}

export function verify(
  open: OpenRound,
  candidate: Candidate,
  request: Reply<'request'>,
  files: ChangedFile[],
): Prompt {
  const { start, judged } = open.cycle;
  const last = judged.at(-1);
  const view = {
    ...common(open),
    start: start.head?.slice(0, 12),
    files: prompts.fileList(files),
    results: prompts.checkViews(candidate),
    request: request.artifact,
    message: quoted(request.message),
    earlier: last && { ...reviewView(last), hadPassed: last.gate.passed },
  };
  return () => prompts.fill(verifyPrompt, view);
}

export function result(
  open: OpenRound,
  candidate: Candidate,
  request: Reply<'request'>,
  message?: string,
): Prompt {
  const view = {
    ...common(open),
    results: prompts.checkViews(candidate),
    request: request.artifact,
    message: quoted(message),
  };
  return ({ isFresh }) => prompts.fill(resultPrompt, { ...view, isFresh });
}

export function close(open: OpenRound, judged: JudgedRound): Prompt {
  return () => prompts.fill(closePrompt, { ...common(open), review: reviewView(judged) });
}

function common({ cycle, round, documents }: OpenRound): object {
  const { number, handover } = cycle;
  const task = prompts.fill(taskPrompt, {
    task: round.task,
    isLater: number > 1,
    document: handover.task,
    message: quoted(handover.message),
  });
  return { cycle: number, task: task.trimEnd(), checks: round.checks, documents };
}

function reviewView(judged: JudgedRound): object {
  const { result, candidate } = judged;
  return {
    path: result.reply.artifact,
    words: quoted(result.reply.message),
    findings: result.reply.findings.map((finding) => ({
      class: isMustFix(finding) ? 'must-fix' : (finding.class ?? 'record-only'),
      place: prose.placeOf(finding),
      text: finding.text,
    })),
    redChecks: prompts.checkViews(candidate).filter(({ passed, advisory }) => !passed && !advisory),
    operator: operatorsWords(judged),
  };
}

function quoted(message?: string): string | null {
  return message ? prompts.fenced(message) : null;
}
