import { createHash } from 'node:crypto';
import { fill } from '../../base/template.ts';
import type { Subject } from '../findings/subject.ts';
import sentBack from '../prompts/sent-back.md';
import { type Answer, CHOICES, type Choice, type Question } from '../questions.ts';
import { ask, isOpen, raise } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { reviewsOfPart } from '../state/queries.ts';
import type { DecidedGate, RunState, TaskRecord } from '../state/state.ts';
import { authorOfTask, taskAt } from '../state/tasks.ts';
import { unreadInTask } from '../turn/notes.ts';
import { waitWhileHeld } from '../turn/wait-to-start.ts';
import type { Decision, Override, Submission } from '../vocabulary.ts';
import type { Escalation } from './escalation.ts';
import { breakAt, underEvidence } from './gate.ts';
import { type Guard, guardOn } from './guards.ts';

type Ruled = { decision: Decision; override: Override | null };

/** A commit that is reviewed by itself has had no checks, so the gate on the whole work sees to its tests. */
const HELD_IN_A_COMMIT = ['supervisor-config', 'protected-path'];

/**
 * Decides on a part of the work. A task's gate asks the operator as the checkout's does, and meanwhile other tasks go on.
 * Nothing passes by the gate of any other part, so there whatever would hold it fails it.
 */
export async function passPartGate(
  execution: Execution,
  key: string,
  part: Submission,
  proposed: Decision,
  escalation: Escalation | null,
): Promise<{ gate: DecidedGate; answer: Answer | null }> {
  const { state } = execution;
  const task = taskAt(state, key);
  if (!execution.finished(key)) {
    await execution.catchUp();
    const decision = checked(state, part, proposed);
    const ruled = task
      ? await hearOperator(execution, key, part, task, decision, escalation)
      : unattended(state, key, part, decision);
    execution.record({ type: 'submission.decided', key, submission: part.key, ...ruled });
  }
  const answer = execution.finished<Answer>(`${key}/escalation`)?.result ?? null;
  return { gate: execution.finished<DecidedGate>(key)?.result as DecidedGate, answer };
}

/** Whether the operator has sent a task's candidate back because its author changed nothing. */
export function wasSentBackEmpty({ steps }: RunState, { key }: Submission): boolean {
  return (steps.get(`${key}/empty`)?.result as Answer | undefined)?.choice === CHOICES.sendBack.id;
}

function checked(state: RunState, part: Submission, proposed: Decision): Decision {
  if (wasSentBackEmpty(state, part))
    return failed(proposed, { reason: 'no_change', explanation: 'no file was changed' });
  const votes = reviewsOfPart(state, part.key).flatMap(([, { vote, excused }]) =>
    vote && !excused ? vote : [],
  );
  const decision = underEvidence(state, proposed, part);
  return {
    ...decision,
    dissent: decision.dissent || new Set(votes).size > 1,
    warnings: [...decision.warnings, ...part.warnings],
  };
}

function unattended(state: RunState, key: string, part: Submission, decision: Decision): Ruled {
  const tampering = part.tampering.filter(({ kind }) => part.isApart || HELD_IN_A_COMMIT.includes(kind));
  const guard = guardAtPart(state, key, { ...part, tampering }, { decision, override: null });
  return { decision: guard ? failed(decision, guard) : decision, override: null };
}

async function hearOperator(
  execution: Execution,
  key: string,
  part: Submission,
  task: TaskRecord,
  decision: Decision,
  escalation: Escalation | null,
): Promise<Ruled> {
  const { state } = execution;
  const role = authorOfTask(state, task);
  const ruled = { decision, override: await askForOverride(execution, key, role, decision, escalation) };
  for (;;) {
    const guard = guardAtPart(state, key, part, ruled);
    // An answer holds for the very things that its question named.
    const about = createHash('sha256')
      .update(guard?.ids.join() ?? '')
      .digest('hex')
      .slice(0, 8);
    const question = guard && { ...guard.question, key: `${key}/held/${about}`, byProtocol: true, role };
    const outdated = state.questions.filter(
      (open) => open.key.startsWith(`${key}/held/`) && open.key !== question?.key,
    );
    execution.record(...outdated.map(({ id }) => ({ type: 'question.withdrawn', id }) as const));
    if (!guard || !question) return ruled;

    const answer = execution.finished<Answer>(question.key)?.result;
    if (!answer) await raise(execution, question);
    else if (answer.choice === 'allow')
      execution.record({ type: 'operator.allowed', ids: guard.ids, what: guard.lines });
    else {
      // Notes that held the gate speak for themselves.
      if (role && guard.question.kind !== 'note') {
        const text = fill(sentBack, guard).trim();
        execution.record({ type: 'operator.noted', role, text, interrupts: false, forAnyAuthor: true });
      }
      return { decision: failed(decision, guard), override: null };
    }
  }
}

/** Asks where the protocol hands the gate to the operator, or where they have set a break. */
async function askForOverride(
  execution: Execution,
  gateKey: string,
  role: string | null,
  decision: Decision,
  escalation: Escalation | null,
): Promise<Override | null> {
  const key = `${gateKey}/${escalation ? 'escalation' : 'break'}`;
  const isAsked =
    escalation ||
    execution.finished(key) ||
    isOpen(execution.state, key) ||
    breakAt(execution, decision.dissent);
  if (!isAsked) {
    await waitWhileHeld(execution, { key: gateKey, label: 'a gate' });
    return null;
  }
  const { text, detail = '', choices } = escalation ?? breakQuestion(decision);
  const offered: Choice[] = [...choices.map(({ accepts: _, ...choice }) => choice), CHOICES.stop];
  const question: Question = {
    key,
    kind: escalation ? 'escalation' : 'gate',
    byProtocol: true,
    text,
    detail,
    role,
    choices: offered,
  };
  const answer = await ask(execution, question);
  const chosen = choices.find(({ id }) => id === answer.choice);
  if (chosen?.accepts) return { passed: true, reason: answer.text ?? chosen.label };
  return !escalation && chosen === CHOICES.sendBack ? { passed: false, reason: answer.text ?? '' } : null;
}

function breakQuestion({ passed, dissent, explanation }: Decision): Escalation {
  const accept = { id: 'accept', label: 'Pass it all the same', needs: 'text', accepts: true } as const;
  return {
    text: `${dissent ? 'The judges disagree. ' : ''}The gate would ${passed ? 'pass' : 'block'}: ${explanation}`,
    choices: [
      { id: 'continue', label: `Let it ${passed ? 'pass' : 'go back to its author'}` },
      ...(passed ? [] : [accept]),
      CHOICES.sendBack,
    ],
  };
}

function guardAtPart(
  state: RunState,
  key: string,
  part: Submission,
  { decision, override }: Ruled,
): Guard | null {
  if (!(override?.passed ?? decision.passed)) return null;
  const task = taskAt(state, key);
  return guardOn(state, {
    key,
    candidate: part,
    subject: state.subjects.get(part.key) as Subject,
    raised: reviewsOfPart(state, part.key).flatMap(([, review]) => review.findings),
    notes: task ? unreadInTask(state, task, part) : [],
    isOverridden: override !== null,
  });
}

function failed(
  decision: Decision,
  { reason, explanation }: Pick<Guard, 'reason' | 'explanation'>,
): Decision {
  return { ...decision, passed: false, reason, explanation };
}
