import { UsageError } from '../../../base/errors.ts';
import { cancelAtGate } from '../../../host/command-gate/remote.ts';
import { jsonLine } from '../../../reports/plain.ts';
import { readRun } from '../../../runs/catalog.ts';
import { controls } from '../controls.ts';
import { runToChange } from '../target.ts';
import { type CallerFlags, caller, requireCallersRun } from './caller.ts';

export async function cancel(text: string | undefined, flags: CallerFlags): Promise<number> {
  const id = text === undefined ? undefined : parseId(text);
  const { role, session } = caller(flags);
  const name = session ?? role;
  if (name === null) throw new UsageError('Say whose commands to withdraw, with --session ID.');

  const cancelled = await cancelAtGate(requireCallersRun(flags), name, id);
  if (id !== undefined && cancelled.length === 0) {
    throw new UsageError(`${name} has no command waiting as ${id}. See \`enbanc status\`.`);
  }
  const sentence = cancelled.length > 0 ? `Withdrew ${cancelled.join(', ')}.` : 'No command was waiting.';
  console.log(flags.json ? jsonLine({ v: 1, cancelled }) : sentence);
  return 0;
}

export function answer(
  text: string,
  choice: string,
  flags: CallerFlags & { reason?: string },
): Promise<number> {
  const records = runToChange(undefined, flags);
  const question = `q${parseId(text)}`;
  // Other questions have a choice named `allow` too.
  if (!readRun(records).questions.some(({ id, kind }) => id === question && kind === 'command')) {
    throw new UsageError(`No command waits as ${text}. See \`enbanc status\`.`);
  }
  return controls.answer(choice, { run: records.id, json: flags.json, question, text: flags.reason });
}

function parseId(text: string): number {
  const digits = /^q?(\d{1,9})$/i.exec(text.trim())?.[1];
  if (digits === undefined)
    throw new UsageError(`"${text}" is no id of a question. Give its number, such as 3.`);
  return Number(digits);
}
