import type { Candidate, Choice, Decision, Gate, Round } from 'enbanc';
import { positionBrief } from './briefs.ts';
import type { Impasse } from './rules/gate.ts';
import type { Stamp } from './task/entries.ts';
import { filesOf } from './task/folder.ts';
import type { Task } from './task/task.ts';
import { designDocument } from './task/version.ts';

/** One design version or one submission of code, ready for its reviewers. */
export interface Work {
  task: Task;
  /** The engine's round. In Trident, "round" means one of the three strikes, which may take several of these. */
  iteration: Round;
  candidate: Candidate;
}

/** How an iteration ended. */
export interface Conclusion {
  gate: Gate;
  /** The operator's answer at an impasse. */
  choice: ChoiceId | null;
  /** What the operator did, in words. Empty when the reviews alone decided. */
  operatorNote: string;
}

const ROLES = { Generator: 'generator', Discriminator: 'discriminator', Arbiter: 'arbiter' } as const;

const CHOICES = {
  accept: { label: 'Accept as it is', accepts: true },
  'accept-with-risks': { label: 'Accept, with the risks written down', needs: 'text', accepts: true },
  'send-back': { label: 'Send back once more, with guidance', needs: 'text' },
  'more-versions': { label: 'Let the design go on, with its caps counted afresh' },
  'fix-by-hand': { label: 'I have fixed it by hand: review it again' },
  'restart-apply': { label: 'Restart apply at round 1' },
  'return-to-design': { label: 'Return to design' },
} satisfies Record<string, Choice>;
type ChoiceId = keyof typeof CHOICES;

const ACCEPTING: ChoiceId[] = ['accept', 'accept-with-risks'];
const IN_DESIGN: ChoiceId[] = [...ACCEPTING, 'send-back', 'more-versions'];
const IN_APPLY: ChoiceId[] = [...ACCEPTING, 'fix-by-hand', 'restart-apply', 'return-to-design'];

const OFFERS: Record<Impasse['kind'], ChoiceId[]> = {
  versions: IN_DESIGN,
  stall: IN_DESIGN,
  unverified: [...IN_APPLY, 'send-back'],
  refusals: [...IN_APPLY, 'send-back'],
  // Sending the work back would allow a fourth fix.
  'third-strike': IN_APPLY,
};

/** Ends an iteration at its gate. At an impasse all three roles state their view, and the operator decides. */
export async function conclude(work: Work, decision: Decision, impasse: Impasse | null): Promise<Conclusion> {
  const { task, iteration, candidate } = work;
  await save(iteration, task);
  if (!impasse) {
    const gate = await iteration.gate(candidate, decision);
    return { gate, choice: null, operatorNote: overrideIn(gate) };
  }

  await Promise.all(
    Object.values(ROLES).map((role) =>
      iteration.position(role, candidate, positionBrief(role, task, candidate)),
    ),
  );
  const offered = OFFERS[impasse.kind];
  const choices = Object.fromEntries(offered.map((id) => [id, CHOICES[id]]));
  const escalate = { text: impasse.text, detail: decision.explanation, choices };
  const gate = await iteration.gate(candidate, decision, { escalate });
  const choice = offered.find((id) => id === gate.answer?.choice) ?? null;
  const chosen = [choice && CHOICES[choice].label, gate.answer?.text].filter(Boolean).join(': ');
  return {
    gate,
    choice,
    operatorNote: `${impasse.text} ${overrideIn(gate) || `The operator chose: ${chosen}`}`,
  };
}

/** Brings the task's folder, and the design that the operator reads, up to date. */
export async function save(iteration: Round, task: Task): Promise<void> {
  iteration.showDocument('Design', designDocument(task.design));
  const conversations = await iteration.step('conversations', (world) => world.conversations());
  await iteration.write(filesOf(task, conversations, { run: iteration.id, base: iteration.base }));
}

/** The date and the models for a review's entry. Also notes the models in the task. */
export async function stamp({ task, iteration }: Work): Promise<Stamp> {
  const players = Object.entries(await iteration.step('players', (world) => world.players()));
  const models = Object.fromEntries(
    players.map(([role, { agent, model }]) => [role, model ? `${agent}:${model}` : agent]),
  );
  task.design.models = Object.entries(ROLES)
    .map(([name, role]) => `${name}=${models[role]}`)
    .join(', ');
  return { models, date: await iteration.step('date', today) };
}

/** The local date, as `YYYY-MM-DD`. */
export function today(): string {
  return new Date().toLocaleDateString('sv');
}

function overrideIn({ override }: Gate): string {
  if (!override) return '';
  return `The operator ${override.passed ? 'passed' : 'failed'} it by override: ${override.reason}`;
}
