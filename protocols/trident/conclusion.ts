import type { Decision, Escalation, Gate } from 'enbanc';
import { positionBrief, type Role } from './briefs/position.ts';
import { keyIn, type Sitting, save } from './proceeding.ts';
import type { Impasse } from './rules/impasse.ts';

const ROLES: Role[] = ['generator', 'discriminator', 'arbiter'];

const CHOICES = {
  accept: { label: 'Accept as it is', accepts: true },
  'accept-with-risks': { label: 'Accept, with the risks written down', needs: 'text', accepts: true },
  'send-back': { label: 'Send back once more, with guidance', needs: 'text' },
  'more-versions': { label: 'Let the design go on, with its caps counted afresh' },
  'fix-by-hand': { label: 'I have fixed it by hand: review it again' },
  'restart-apply': { label: 'Restart apply at round 1' },
  'return-to-design': { label: 'Return to design' },
} as const;
type ChoiceId = keyof typeof CHOICES;

const IN_DESIGN: ChoiceId[] = ['accept', 'accept-with-risks', 'send-back', 'more-versions'];
const IN_APPLY: ChoiceId[] = [
  'accept',
  'accept-with-risks',
  'fix-by-hand',
  'restart-apply',
  'return-to-design',
];

const OFFERS: Record<Impasse['kind'], ChoiceId[]> = {
  versions: IN_DESIGN,
  stall: IN_DESIGN,
  unverified: [...IN_APPLY, 'send-back'],
  refusals: [...IN_APPLY, 'send-back'],
  // One more fix would be a fourth.
  'third-strike': IN_APPLY,
};

export interface Conclusion {
  gate: Gate;
  /** Made at an impasse. */
  choice: ChoiceId | null;
  /** What the operator did, in words. Empty when the reviews alone decided. */
  ruling: string;
}

/** Ends a sitting at its gate. At an impasse all three roles state their view, and the operator decides. */
export async function conclude(
  sitting: Sitting,
  decision: Decision,
  impasse: Impasse | null,
): Promise<Conclusion> {
  const { task, iteration, candidate } = sitting;
  await save(sitting, keyIn(sitting, 'heard'));
  if (!impasse) {
    const gate = await iteration.gate(candidate, decision);
    return { gate, choice: null, ruling: overrideIn(gate) };
  }

  await Promise.all(
    ROLES.map((role) => iteration.position(role, candidate, positionBrief(role, task, candidate))),
  );
  const { gate, answer } = await iteration.escalate(candidate, decision, escalation(impasse, decision));
  const choice = OFFERS[impasse.kind].find((id) => id === answer.choice) ?? null;
  const chosen = [choice && CHOICES[choice].label, answer.text].filter(Boolean).join(': ');
  return { gate, choice, ruling: `${impasse.text} ${overrideIn(gate) || `The operator chose: ${chosen}`}` };
}

function escalation({ kind, text }: Impasse, { explanation }: Decision): Escalation {
  return { text, detail: explanation, choices: OFFERS[kind].map((id) => ({ id, ...CHOICES[id] })) };
}

function overrideIn({ override }: Gate): string {
  if (!override) return '';
  return `The operator ${override.passed ? 'passed' : 'failed'} it by override: ${override.reason}`;
}
