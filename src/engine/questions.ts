import * as z from 'zod';
import type { Decision } from './vocabulary.ts';

const choiceSchema = z.object({
  id: z.string(),
  label: z.string(),
  /** What the operator must give with the choice. */
  needs: z.enum(['text', 'agent', 'amount', 'duration']).optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

/** Something that waits for the operator. It has no default and no timeout: silence never means yes. */
export const questionSchema = z.object({
  /** The step that waits for the answer. */
  key: z.string(),
  /** A stable word for scripts, such as `failure` or `tampering`. A protocol has kinds of its own. */
  kind: z.string(),
  /** The protocol acts on the answer, and the engine only on `stop`. */
  byProtocol: z.boolean().optional(),
  text: z.string(),
  /** The evidence: last lines, a check's output, a role's own words. */
  detail: z.string(),
  role: z.string().nullable(),
  choices: z.array(choiceSchema),
});
export type Question = z.infer<typeof questionSchema>;
/** `task` is the one that waits for it, in a run of many. */
export type OpenQuestion = Question & { id: string; task: string | null };

export interface Answer {
  choice: string;
  text: string | null;
}

/** Choices that several questions offer. `controls/answers.ts` says what each does. */
export const CHOICES = {
  retry: { id: 'retry', label: 'Try again' },
  reassign: { id: 'reassign', label: 'Give the role to another agent or model', needs: 'agent' },
  skip: { id: 'skip', label: 'Go on without this seat' },
  sendBack: { id: 'send-back', label: 'Send back with guidance', needs: 'text' },
  moreIterations: { id: 'more-iterations', label: 'Grant more iterations' },
  reload: { id: 'reload', label: 'I have mended the protocol’s file: load it again' },
  leavePath: { id: 'new-path', label: 'The protocol was meant to change: go on along its new path' },
  giveUp: { id: 'give-up', label: 'Give this task up' },
  stop: { id: 'stop', label: 'Stop the run' },
} as const satisfies Record<string, Choice>;

export function escalationQuestion(gate: { key: string; iteration: number; decision: Decision }): Question {
  const { passed, explanation } = gate.decision;
  return {
    key: `${gate.key}/escalation`,
    kind: 'escalation',
    text: `Iteration ${gate.iteration} is yours to decide. The gate would ${passed ? 'pass' : 'block'}: ${explanation}`,
    detail: '',
    role: null,
    choices: [
      { id: 'accept', label: 'Accept' },
      { id: 'accept-with-risks', label: 'Accept, with the risks noted', needs: 'text' },
      CHOICES.sendBack,
      CHOICES.moreIterations,
      CHOICES.stop,
    ],
  };
}

/** The operator asked to decide a gate, so any other way of moving that gate takes the question back. */
export function isOwnEscalation({ kind, byProtocol }: Question): boolean {
  return kind === 'escalation' && !byProtocol;
}
