import type { Pass } from '../pass.ts';
import { escalationKey } from '../queries.ts';
import { type Answer, CHOICES, type Choice } from '../questions.ts';
import type { DecidedGate } from '../state.ts';
import type { Candidate, Decision } from '../vocabulary.ts';
import { ask, isOpen } from './ask.ts';
import { passGate } from './gate.ts';

export interface Escalation {
  text: string;
  detail: string;
  /** One that `accepts` passes the gate as an override. The protocol acts on the others. */
  choices: (Choice & { accepts?: true })[];
}

/** A gate that the protocol hands to the operator. Its guards still hold, so the gate is the truth, not the answer. */
export async function escalate(
  pass: Pass,
  candidate: Candidate,
  decision: Decision,
  { text, detail, choices }: Escalation,
): Promise<{ gate: DecidedGate; answer: Answer }> {
  const { iteration } = candidate;
  const key = escalationKey(iteration);
  if (!pass.finished(key) && !isOpen(pass.state, key)) {
    pass.record({ type: 'gate.escalated', iteration, decision });
  }
  const answer = await ask(pass, {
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
  return { gate: await passGate(pass, candidate, decision, { override }), answer };
}
