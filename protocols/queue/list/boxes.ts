import { type Entry, findEntries } from './entries.ts';
import { idKey, readLabel, wordingOf } from './ids.ts';
import type { Item, Written } from './item.ts';
import { readLines } from './lines.ts';
import { type Box, isTick, type Span } from './marks.ts';

type Edit = Span & { text: string };

/**
 * Ticks the listed tasks that passed, and takes back every other tick on a listed task. `text` may be an edited
 * version of the file that was listed. A box gets one spelling whoever ticked it, so that versions merge cleanly.
 */
export function setBoxes(text: string, listed: Pick<Item, 'id' | 'written'>[], passed: string[]): string {
  const entries = findEntries(readLines(text).lines);
  const byId = groupBy(entries, ({ title }) => idKey(readLabel(title)?.id ?? ''));
  const byWording = groupBy(entries, ({ title }) => wordingOf(title));
  const found = new Map<Entry, { id: string; written: Written }>();
  for (const { id, written } of listed) {
    if (!written) continue;
    const twin = byWording.get(written.wording)?.[written.twinsAbove];
    const entry = twin ?? (written.hasOwnId ? byId.get(idKey(id))?.[0] : undefined);
    if (entry && !found.has(entry)) found.set(entry, { id, written });
  }

  const ticks = new Set(passed);
  const edits = [...found].flatMap(([entry, { id, written }]) => editsOf(entry, written, ticks.has(id)));
  let [result, kept] = ['', 0];
  for (const edit of edits.sort((one, other) => one.start - other.start)) {
    result += text.slice(kept, edit.start) + edit.text;
    kept = edit.end;
  }
  return result + text.slice(kept);
}

function editsOf({ box, heading, steps }: Entry, written: Written, hasPassed: boolean): Edit[] {
  const edits = stepEdits(steps, written, hasPassed);
  // An author may have added the box of a heading, as a way to tick it.
  const isBoxAdded = heading !== null && written.box === null;
  if (box && !isBoxAdded) edits.push({ ...box, text: hasPassed ? 'x' : (written.box ?? ' ') });
  if (!heading) return edits;

  if (box && isBoxAdded) edits.push({ start: heading.start, end: box.end + 1, text: '' });
  for (const mark of heading.doneMarks) edits.push({ ...mark, text: '' });
  const last = edits[steps.length - 1];
  if (hasPassed && !last && (!box || isBoxAdded)) {
    edits.push({ start: heading.end, end: heading.end, text: ' (done)' });
  }
  // With its open steps deleted, a section would read as ticked.
  if (!hasPassed && last && edits.slice(0, steps.length).every(({ text }) => isTick(text))) last.text = ' ';
  return edits;
}

/** One edit for each step. A tick that the step had when it was listed is the user's, and stays. */
function stepEdits(steps: Box[], written: Written, hasPassed: boolean): Edit[] {
  const listed = groupBy(written.steps.toReversed(), ({ wording }) => wording);
  return steps.map((step) => {
    const before = listed.get(wordingOf(step.title))?.pop()?.box ?? null;
    const wasTicked = before !== null && isTick(before);
    if (wasTicked && isTick(step.inside)) return { ...step, text: step.inside };
    if (hasPassed) return { ...step, text: 'x' };
    if (!isTick(step.inside)) return { ...step, text: step.inside };
    return { ...step, text: before ?? ' ' };
  });
}

function groupBy<T>(values: T[], keyOf: (value: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}
