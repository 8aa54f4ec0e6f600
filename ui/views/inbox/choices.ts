import type { Choice, OpenQuestion } from '../../../src/engine/questions.ts';
import type { RunState } from '../../../src/engine/state/state.ts';

type Keyed = Choice & { key: string };

/**
 * A question's answers with their digits, in the order shown. Where candidates go by numbers, each has its own
 * number for a key: otherwise 2 could take candidate 1.
 */
export function keyedChoices({ pick, submissions }: RunState, { kind, choices }: OpenQuestion): Keyed[] {
  const inOrder = choices.map((choice, index) => ({ ...choice, key: index < 9 ? `${index + 1}` : '' }));
  if (kind !== 'pick') return inOrder;
  const proposed = submissions.get(pick?.chosen ?? '')?.label ?? '';
  const candidates = choices
    .filter(({ id }) => id !== 'stop')
    .map((choice) => ({ ...choice, key: choice.id === 'continue' ? proposed : choice.id }))
    .sort((one, other) => one.key.localeCompare(other.key));
  if (!candidates.every(({ key }) => /^[1-8]$/.test(key))) return inOrder;
  const key = `${Number(candidates.at(-1)?.key) + 1}`;
  return [...candidates, ...choices.filter(({ id }) => id === 'stop').map((choice) => ({ ...choice, key }))];
}
