import type { Pass } from '../pass.ts';
import { bestIteration, liveIterations } from '../queries.ts';
import { type Answer, CHOICES, type Question } from '../questions.ts';
import type { RunState } from '../state.ts';
import { isOpen, raise } from './ask.ts';

/**
 * Begins the iteration at a position of the protocol's loop, and returns its number: null when the
 * iterations have run out. Numbers are never reused, so after a rewind they run ahead of positions.
 */
export async function beginIteration(pass: Pass, position: number): Promise<number | null> {
  const { state } = pass;
  const key = `iteration/${position}`;
  const begun = pass.finished<number>(key);
  if (begun) return begun.result;

  while (state.iterations.length >= state.caps.maxIterations) {
    const question = exhaustedQuestion(state);
    if (pass.finished<Answer>(question.key)?.result.choice === 'reject') return null;
    if (pass.ports.audience() !== 'attached' && !isOpen(state, question.key)) return null;
    await raise(pass, question);
  }
  const iteration = state.iterations.length + 1;
  pass.record({ type: 'iteration.started', key, iteration });
  return iteration;
}

function exhaustedQuestion(state: RunState): Question {
  const judged = liveIterations(state);
  const best = bestIteration(judged)?.number;
  return {
    key: `exhausted/${state.caps.maxIterations}`,
    kind: 'exhausted',
    text: 'The iterations have run out, and the gate has not passed.',
    detail: judged.map(({ number, gate }) => `Iteration ${number}: ${gate?.decision.explanation}`).join('\n'),
    role: null,
    choices: [
      CHOICES.moreIterations,
      { id: 'take-best', label: `Take the best candidate (iteration ${best}), as an override` },
      { id: 'reject', label: 'Reject' },
    ],
  };
}
