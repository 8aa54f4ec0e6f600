import { prose, UsageError } from 'enbanc';
import { describeCycle, findCycle } from './cycle.ts';
import { type Entry, findEntries, type Group, isTicked } from './entries.ts';
import { hasParallelMark, readOwnIds, withoutParallelMark, wordingOf } from './ids.ts';
import type { Item } from './item.ts';
import { joinLines, type Line, readLines, type Unclosed } from './lines.ts';
import { readBox, readDrawnBox, readTaskHeading } from './marks.ts';
import { Needs, type Task } from './needs.ts';

export type Checklist = {
  /** The open tasks, in the file's order. */
  items: Item[];
  /** The ids of the ticked ones. */
  ticked: string[];
  /** The prose before the first task. */
  preamble: string;
};

const PHASE = /^[^\p{L}]*phase\s*(?:\d|[a-z]\b|[ivx]+\b)/iu;

/** Reads a Markdown checklist. `file` is its name in errors. */
export function readChecklist(text: string, file: string): Checklist {
  const { lines, unclosed } = readLines(text);
  if (unclosed) refuseHiddenTasks(text, unclosed, file);
  const named = nameEntries(findEntries(lines));
  refuseDrawnBoxes(lines, named, file);
  // An empty box, as editors leave at the end of a list, is no task.
  const tasks = named.filter(({ title, body }) => title.trim() !== '' || body.length > 0);
  const [first] = tasks;
  if (!first) {
    throw new UsageError(
      `${file}:1: the file has no task. Write each as \`- [ ] What to do\`, or as a \`### Task 1: What to do\` section, outside code fences, comments and quotes.`,
    );
  }
  const needs = new Needs(tasks, file);
  const open = new Set(tasks.filter((task) => !isTicked(task)));
  const order = orderOf(tasks, open);
  const contextOf = contextReader(first.line);
  const twins = new Map<string, number>();

  const items = named.flatMap((task): Item[] => {
    const wording = wordingOf(task.title);
    const twinsAbove = twins.get(wording) ?? 0;
    twins.set(wording, twinsAbove + 1);
    if (!open.has(task)) return [];
    refuseOddBox(task, file);
    const { needed, text } = needs.of(task);
    const own = [joinLines(task.body), joinLines(task.remarks)];
    const steps = task.steps.map(({ title, inside }) => ({ wording: wordingOf(title), box: inside }));
    return [
      {
        id: task.id,
        text: prose.plainLine(text || firstWords(task.body) || task.title, Infinity),
        detail: [...task.under.map(contextOf), ...own].filter(Boolean).join('\n\n'),
        line: task.line,
        needs: needed.filter((other) => open.has(other)).map(({ id }) => id),
        after: order.get(task) ?? [],
        blockedOutside: [],
        written: { hasOwnId: task.hasOwnId, wording, twinsAbove, box: task.box?.inside ?? null, steps },
      },
    ];
  });
  refuseCycle(items, file);
  return {
    items,
    ticked: tasks.filter((task) => !open.has(task)).map(({ id }) => id),
    preamble: joinLines(lines.slice(0, first.line - 1)),
  };
}

function nameEntries(entries: Entry[]): Task[] {
  const labels = readOwnIds(entries.map(({ title }) => title));
  return entries.map((entry, index) => ({
    ...entry,
    id: labels[index]?.id ?? `${index + 1}`,
    hasOwnId: Boolean(labels[index]),
    words: labels[index]?.rest ?? withoutParallelMark(entry.title),
  }));
}

/**
 * The open tasks that each task comes after, by spec-kit's convention. The tasks fall into batches that may run side
 * by side, and each batch comes after the nearest earlier one that has an open task.
 */
function orderOf(tasks: Task[], open: Set<Task>): Map<Task, string[]> {
  const marks = tasks.map(({ title }) => hasParallelMark(title));
  const usesMarks = marks.includes(true);
  const phases = tasks.map(({ under }) => under.findLast(({ line }) => PHASE.test(line.text)));
  const order = new Map<Task, string[]>();
  let earlier: string[] = [];
  let batch: string[] = [];
  for (const [index, task] of tasks.entries()) {
    const joins = phases[index] === phases[index - 1] && (!usesMarks || (marks[index] && marks[index - 1]));
    if (!joins && batch.length > 0) [earlier, batch] = [batch, []];
    if (open.has(task)) batch.push(task.id);
    order.set(task, earlier);
  }
  return order;
}

/** A heading with its prose, which is left out where the preamble has it. */
function contextReader(firstTaskLine: number): (group: Group) => string {
  const known = new Map<Group, string>();
  return (group) => {
    const { line, intro } = group;
    const text = known.get(group) ?? joinLines(line.number < firstTaskLine ? [line] : [line, ...intro]);
    known.set(group, text);
    return text;
  };
}

function firstWords(body: Line[]): string {
  const line = body.find(({ kind }) => kind === 'prose');
  return line ? (readBox(line)?.title ?? line.text) : '';
}

function refuseHiddenTasks(text: string, { line, what }: Unclosed, file: string): void {
  const rest = text.split(/\r\n?|\n/).slice(line);
  const { lines } = readLines(rest.join('\n'));
  if (!lines.some((each) => readBox(each) ?? readTaskHeading(each))) return;
  throw new UsageError(
    `${file}:${line}: this ${what} is never closed, so it hides the tasks below it. Close it.`,
  );
}

/** A drawn box cannot be ticked, and its task must not be left out in silence. Within a task it is only text. */
function refuseDrawnBoxes(lines: Line[], entries: Entry[], file: string): void {
  if (entries.some(({ heading }) => heading)) return;
  const nested = new Set(entries.flatMap(({ body }) => body.filter(({ indent }) => indent > 0)));
  for (const line of lines) {
    const sign = nested.has(line) ? null : readDrawnBox(line);
    if (sign)
      throw new UsageError(`${file}:${line.number}: ${sign} is not a Markdown box. Write [ ] in its place.`);
  }
}

/** `[-]` and `[~]` mean "dropped" to some people and "begun" to others. */
function refuseOddBox({ box, line }: Task, file: string): void {
  if (!box?.inside.trim()) return;
  throw new UsageError(
    `${file}:${line}: the box [${box.inside}] is neither open nor ticked. Write [ ] to have the task done, or [x] to leave it out.`,
  );
}

function refuseCycle(items: Item[], file: string): void {
  const cycle = findCycle(items);
  const isWritten = (item: Item, index: number): boolean =>
    item.needs.includes(cycle[(index + 1) % cycle.length]?.id ?? '');
  const start = cycle.findIndex(isWritten);
  if (start < 0) return;
  const advice = cycle.every(isWritten)
    ? 'Take one of these dependencies out.'
    : 'Phases and [P] marks make a task wait for those above it, so move the task down or take its dependency out.';
  const told = describeCycle([...cycle.slice(start), ...cycle.slice(0, start)]);
  throw new UsageError(`${file}:${cycle[start]?.line}: task ${told}. ${advice}`);
}
