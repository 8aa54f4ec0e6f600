import { type Answer, CHOICES, type Question } from '../questions.ts';
import { bestIteration, hasIterationsLeft, liveIterations } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Label } from '../vocabulary.ts';
import { isOpen, raise } from './ask.ts';
import type { Execution } from './execution.ts';

/**
 * Begins the iteration at a position of the protocol's loop, and returns its number. Numbers are never
 * reused, so after a rewind they run ahead of positions.
 */
export function beginIteration(execution: Execution, position: number, label: Label | null): number {
  const key = `iteration/${position}`;
  const begun = execution.finished<number>(key);
  if (begun) return begun.result;
  const iteration = execution.state.iterations.length + 1;
  execution.record({ type: 'iteration.started', key, iteration, label });
  return iteration;
}

/** At the cap, an attached operator is asked. With nobody there, the iterations have run out. */
export async function mayBeginAnother(execution: Execution, position: number): Promise<boolean> {
  const { state } = execution;
  if (execution.finished(`iteration/${position}`)) return true;
  while (!hasIterationsLeft(state)) {
    const question = exhaustedQuestion(state);
    if (execution.finished<Answer>(question.key)?.result.choice === 'reject') return false;
    if (execution.ports.audience() !== 'attached' && !isOpen(state, question.key)) return false;
    await raise(execution, question);
  }
  return true;
}

function exhaustedQuestion(state: RunState): Question {
  const judged = liveIterations(state);
  const best = bestIteration(judged)?.number;
  const takeBest = { id: 'take-best', label: `Take the best candidate (iteration ${best}), as an override` };
  return {
    key: `exhausted/${state.caps.maxIterations}`,
    kind: 'exhausted',
    text: 'The iterations have run out, and the gate has not passed.',
    detail: judged
      .flatMap(({ number, gate }) => (gate ? `Iteration ${number}: ${gate.decision.explanation}` : []))
      .join('\n'),
    role: null,
    choices: [
      CHOICES.moreIterations,
      // Taking an earlier candidate is a rewind, which commits rule out.
      ...(state.plan.commits === null ? [takeBest] : []),
      { id: 'reject', label: 'Reject' },
    ],
  };
}
