import { type Answer, CHOICES, type Choice } from '../questions.ts';
import { ask, isOpen } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { escalationKey } from '../state/queries.ts';
import type { DecidedGate } from '../state/state.ts';
import { type Proposal, passGate, underEvidence } from './gate.ts';

export interface Escalation {
  text: string;
  detail?: string;
  /** One that `accepts` passes the gate as an override. The protocol acts on the others. */
  choices: (Choice & { accepts?: boolean })[];
}

/** A gate that the protocol hands to the operator. Its guards still hold, so the gate is the truth, not the answer. */
export async function escalate(
  execution: Execution,
  proposal: Proposal,
  { text, detail = '', choices }: Escalation,
): Promise<{ gate: DecidedGate; answer: Answer }> {
  const { candidate, decision } = proposal;
  const { iteration } = candidate;
  const key = escalationKey(execution.state, iteration);
  if (!execution.finished(key)) await execution.catchUp();
  if (!execution.finished(key) && !isOpen(execution.state, key)) {
    execution.record({
      type: 'gate.escalated',
      iteration,
      decision: underEvidence(execution.state, decision, candidate),
    });
  }
  const answer = await ask(execution, {
    key,
    kind: 'escalation',
    byProtocol: true,
    text,
    detail,
    role: null,
    choices: [...choices.map(({ accepts: _, ...choice }) => choice), CHOICES.stop],
  });
  const chosen = choices.find(({ id }) => id === answer.choice);
  const override = chosen?.accepts
    ? { passed: true, reason: [chosen.label, answer.text].filter(Boolean).join(': ') }
    : null;
  return { gate: await passGate(execution, proposal, { override }), answer };
}
