import type { Candidate, Gate, Run } from 'enbanc';
import type { Result } from './decision.ts';
import type { Documents } from './documents.ts';
import type { Reply } from './replies.ts';
import type { Settings } from './settings.ts';

/** One task, from its first request to its close. */
export interface Cycle {
  run: Run;
  settings: Settings;
  number: number;
  /** HEAD and the files, before any of its work. */
  start: { head: string | null; tree: string };
  /** From the cycle before: the document that holds the task, and what `close` or the operator said. */
  handover: { task?: string; message?: string };
  /** Its reviews so far. */
  hearings: Hearing[];
}

/** One iteration of a cycle. */
export interface Round {
  cycle: Cycle;
  iteration: Iteration;
  documents: Documents;
}

/** A request, and what became of it. */
export interface Hearing {
  request: Reply<'request'>;
  candidate: Candidate;
  result: Result;
  gate: Gate;
  /** The operator's answer, where the fix rounds were used up. */
  ruling: { choice: string; text: string | null } | null;
}

export function fixesUsed({ hearings }: Cycle): number {
  return hearings.filter(({ gate }) => !gate.passed).length;
}
