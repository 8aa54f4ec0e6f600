import type { boards, Candidate, Gate, Round } from 'enbanc';
import type { Result } from './decision.ts';
import type { Documents } from './documents.ts';
import type { Reply } from './replies.ts';
import type { Settings } from './settings.ts';

/** One task, from its first request to its close. */
export interface Cycle {
  settings: Settings;
  number: number;
  /** HEAD and the files before any of the cycle's work. */
  start: { head: string | null; tree: string };
  /** From the cycle before: the document that holds the task, and what `close` or the operator said. */
  handover: { task?: string; message?: string };
  /** The cycle's rounds that have had their gate. */
  judged: JudgedRound[];
  /** What was said in each of its rounds that has had its result. */
  assessments: boards.Assessment[];
}

/** The round that is under way, with the names of the documents that its turns write. */
export interface OpenRound {
  cycle: Cycle;
  round: Round;
  documents: Documents;
  /** The steps that have ended against the work. */
  failed: string[];
}

/** A request, its review and its gate. */
export interface JudgedRound {
  request: Reply<'request'>;
  candidate: Candidate;
  result: Result;
  gate: Gate;
}

export function fixesUsed({ judged }: Cycle): number {
  return judged.filter(({ gate }) => !gate.passed).length;
}

/** What the operator wrote with an override, or with the answer to an escalation. */
export function operatorsWords({ gate }: JudgedRound): string[] {
  const words = gate.override?.reason ?? gate.answer?.text;
  return words ? [words] : [];
}
