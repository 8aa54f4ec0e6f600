import { fenced, fill } from '../../src/base/template.ts';
import { placeOf } from '../../src/engine/findings/ledger.ts';
import { checkViews, fileList } from '../../src/engine/turn/brief/views.ts';
import type { Brief } from '../../src/engine/turn/job.ts';
import type { Candidate, ChangedFile } from '../../src/engine/vocabulary.ts';
import type { Hearing, Round } from './cycle.ts';
import { operatorsWords } from './instructions.ts';
import closePrompt from './prompts/close.md';
import requestPrompt from './prompts/request.md';
import resultPrompt from './prompts/result.md';
import taskPrompt from './prompts/task.md';
import verifyPrompt from './prompts/verify.md';
import { isMustFix, type Reply } from './replies.ts';

export function implement(round: Round): Brief {
  return fill(requestPrompt, { ...common(round), action: 'request', isFirst: true });
}

export function fix(round: Round, last: Hearing): Brief {
  return fill(requestPrompt, { ...common(round), action: 'fix', review: reviewView(last) });
}

export function sendBack(round: Round, last: Hearing): Brief {
  return fill(requestPrompt, { ...common(round), action: 'request', fixed: last.result.reply.artifact });
}

export function verify(
  round: Round,
  candidate: Candidate,
  request: Reply<'request'>,
  files: ChangedFile[],
): Brief {
  const { start, hearings } = round.cycle;
  const last = hearings.at(-1);
  return fill(verifyPrompt, {
    ...common(round),
    start: start.head?.slice(0, 12),
    files: fileList(files),
    results: checkViews(candidate),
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
): Brief {
  const view = {
    ...common(round),
    results: checkViews(candidate),
    request: request.artifact,
    message: quoted(message),
  };
  return ({ isFresh }) => fill(resultPrompt, { ...view, isFresh });
}

export function close(round: Round, hearing: Hearing): Brief {
  return fill(closePrompt, { ...common(round), review: reviewView(hearing) });
}

function common({ cycle, documents }: Round): object {
  const { run, number, handover } = cycle;
  const task = fill(taskPrompt, {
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
      place: placeOf(finding),
      text: finding.text,
    })),
    redChecks: checkViews(candidate).filter(({ passed, advisory }) => !passed && !advisory),
    operator: operatorsWords(hearing),
  };
}

function quoted(message?: string): string | null {
  return message ? fenced(message) : null;
}
