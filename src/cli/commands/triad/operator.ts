import { NEXT_CYCLE, openHumanGate } from '../../../../protocols/triad/human-gate.ts';
import { UsageError } from '../../../base/errors.ts';
import { readRun } from '../../../runs/catalog.ts';
import { controls, send } from '../controls.ts';
import { runToChange, type TargetFlags } from '../target.ts';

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
