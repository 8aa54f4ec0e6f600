import { UsageError } from 'enbanc';
import { NEXT_CYCLE, openHumanGate } from '../human-gate.ts';

type Flags = TargetFlags & { json?: boolean };

export function gate(words: string[], flags: Flags): Promise<number> {
  const records = runToChange(undefined, flags);
  const question = openHumanGate(readRun(records));
  if (!question)
    throw new UsageError(`${records.id} does not wait at the human gate. See \`enbanc status\`.`);
  return controls.answer(NEXT_CYCLE, {
    ...flags,
    run: records.id,
    question: question.id,
    text: words.join(' '),
  });
}

export function action(id: string): (flags: Flags) => Promise<number> {
  return (flags) => send({ name: 'act', action: id }, flags);
}
