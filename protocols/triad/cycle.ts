import type { Board, Candidate, Gate, Mark, Round } from 'enbanc';
import type { Result } from './decision.ts';
import type { Documents } from './documents.ts';
import type { Action, Reply } from './replies.ts';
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
}

/** The round that is under way, with the names of the documents that its turns write. */
export interface OpenRound {
  cycle: Cycle;
  round: Round;
  documents: Documents;
}

/** A request, its review and its gate. */
export interface JudgedRound {
  request: Reply<'request'>;
  candidate: Candidate;
  result: Result;
  gate: Gate;
}

const STEPS = ['request', 'verify', 'result', 'gate', 'close', 'human gate'] as const;
const ACTORS = ['worker', 'reviewer', 'reviewer', 'Enbanc', 'reviewer', 'you'];

export function fixesUsed({ judged }: Cycle): number {
  return judged.filter(({ gate }) => !gate.passed).length;
}

/** What the operator wrote with an override, or with the answer to an escalation. */
export function operatorsWords({ gate }: JudgedRound): string[] {
  const words = gate.override?.reason ?? gate.answer?.text;
  return words ? [words] : [];
}

/** Shows the scoreboard with that step under way. With null, all steps are done. */
export function showStep({ cycle, round }: OpenRound, at: Action | 'gate' | 'human gate' | null): void {
  round.show(boardOf(cycle, at === null ? STEPS.length : STEPS.indexOf(at === 'fix' ? 'request' : at)));
}

function boardOf(cycle: Cycle, reached: number): Board {
  const markOf = (place: number): Mark => {
    if (place === reached) return 'busy';
    return place < reached ? 'good' : 'idle';
  };
  const first = fixesUsed(cycle) > 0 ? 'fix, request' : 'request';
  const rows = STEPS.map((step, place) => ({
    mark: markOf(place),
    cells: [place === 0 ? first : step, ACTORS[place] ?? ''],
  }));
  return {
    counts: [
      { name: 'cycle', value: cycle.number, limit: null },
      { name: 'fixes', value: fixesUsed(cycle), limit: cycle.settings.maxFixes },
    ],
    tables: [{ title: 'Steps', rows }],
  };
}
