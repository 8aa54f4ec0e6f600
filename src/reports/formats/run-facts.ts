import { counted } from '../../base/quantities.ts';
import { evidenceLines } from '../../engine/gate/evidence-lines.ts';
import { decisionOf, NO_CHECKS } from '../../engine/state/queries.ts';
import type { IterationRecord } from '../../engine/state/state.ts';
import type { ChangedFile } from '../../engine/vocabulary.ts';
import type { ReceiptInput } from '../receipt/receipt.ts';

// What a pull request's body and a posted review both say. All is plain text, for the caller to escape.

/** `2 files changed, +10 −3`, and for a review both ends. */
export function extent({ state, candidate }: ReceiptInput): string {
  const total = (files: ChangedFile[], side: 'added' | 'removed'): number =>
    files.reduce((sum, file) => sum + (file[side] ?? 0), 0);
  const size = candidate
    ? `${counted(candidate.files.length, 'file')} changed, +${total(candidate.files, 'added')} −${total(candidate.files, 'removed')}`
    : 'No files have been examined yet';
  const { change } = state.plan;
  return change ? `${size}, from ${endName(change.base)} to ${endName(change.head)}.` : `${size}.`;
}

export function checkLines({ state, candidate }: ReceiptInput): string[] {
  if (!candidate) return [];
  if (state.plan.checks.length === 0) return [NO_CHECKS];
  return candidate.checks
    .toSorted((first, second) => Number(first.passed) - Number(second.passed))
    .map(({ command, passed, ending, advisory }) =>
      passed ? `Green: ${command}` : `Red${advisory ? ', made advisory' : ''} (${ending}): ${command}`,
    );
}

export function testLines({ candidate }: ReceiptInput): string[] {
  return candidate
    ? evidenceLines(candidate).map((line) => line.charAt(0).toUpperCase() + line.slice(1))
    : [];
}

/** Each vote on the last candidate, with the model that really gave it. */
export function voteLines(input: ReceiptInput): string[] {
  const reviews = [...(judgedRecord(input)?.reviews ?? [])];
  return reviews
    .sort(([first], [second]) => first.localeCompare(second))
    .flatMap(([role, review]) => {
      if (!review) return `No review from ${role}`;
      if (!review.vote) return [];
      const turn =
        input.state.turns.find((each) => each.review === review) ?? input.state.lastTurns.get(role);
      const model = turn?.ended?.servedModel ?? turn?.model ?? 'model not reported';
      const player = turn ? ` (${turn.agent}, ${model})` : '';
      const excuse = review.excused ? ', over waived findings alone' : '';
      return `${review.vote === 'pass' ? 'Approved' : 'Refused'} by ${role}${player}${excuse}`;
    });
}

/** Those of the last gate. The run's own are about the machine that it ran on. */
export function warningLines(input: ReceiptInput): string[] {
  const record = judgedRecord(input);
  return (record && decisionOf(input.state, record)?.warnings) ?? [];
}

function judgedRecord({ state, candidate }: ReceiptInput): IterationRecord | undefined {
  return candidate ? state.iterations[candidate.iteration - 1] : undefined;
}

function endName({ label, commit }: { label: string; commit?: string | null }): string {
  const short = commit?.slice(0, 7);
  return short && !label.includes(short) ? `${label} (${short})` : label;
}
