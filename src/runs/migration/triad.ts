import * as z from 'zod';
import type { EventBody } from '../../engine/journal/events.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Renaming } from './renaming.ts';

/** The steps that have another name now. The others kept theirs, and their round's number before it. */
const NAMES: Record<string, string | undefined> = {
  'inline-tests/stray-write': 'ask:stray-write',
  'inline-tests/undone': 'undo',
  'buried-snapshot': 'ask:buried-snapshot',
  unsettled: 'ask:unsettled',
  'human-gate': 'ask:human-gate',
  finish: 'finish',
};

const closedSchema = z.object({ end: z.object({ tree: z.string() }) });

/** The human gate was named by its cycle, and `finish` by nothing. Both now belong to the cycle's last round. */
export const triad: Renaming =
  () =>
  ({ key, iteration }) => {
    // The step `names` reads the date itself.
    if (/^protocol\/\d+\/date$/.test(key)) return null;
    const name = NAMES[/^own\/(?:(?:cycle-)?\d+\/)?(.*)$/.exec(key)?.[1] ?? ''];
    return name && `own/${iteration}/${name}`;
  };

/** Version 1 did not note the files before it waited. Without the note, an edit at the human gate would not count as the operator's. */
export function notedAtHumanGate({ steps, iteration, restingTree }: RunState): EventBody[] {
  const closed = closedSchema.safeParse(steps.get(`own/${iteration}/closed`)?.result).data;
  const isWaiting = closed && restingTree === null && !steps.has('own/finish');
  return isWaiting ? [{ type: 'files.noted', tree: closed.end.tree }] : [];
}
