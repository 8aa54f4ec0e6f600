import { UsageError } from 'enbanc';
import { type Reference, readClauses } from './clauses.ts';
import type { Entry } from './entries.ts';
import { idKey, readLabel, seriesOf } from './ids.ts';

/** An entry with its id. `words` is its title less the id and `[P]`. */
export type Task = Entry & { id: string; hasOwnId: boolean; words: string };

/** Finds the tasks of one file that a task's dependency clauses name. A duplicate id is refused. */
export class Needs {
  readonly #file: string;
  readonly #byKey = new Map<string, Task>();
  readonly #series: Set<string>;
  /** The tasks in the order of their ids, which a range follows. */
  readonly #sorted: Task[];
  readonly #ranks: Map<Task, number>;

  constructor(tasks: Task[], file: string) {
    this.#file = file;
    for (const task of tasks) this.#add(task);
    // To depend on a sub-step is to depend on its task.
    for (const task of tasks) {
      for (const { title } of task.steps) {
        const key = idKey(readLabel(title)?.id ?? '');
        if (/^T\d|\d\.\d/.test(key) && !this.#byKey.has(key)) this.#byKey.set(key, task);
      }
    }
    this.#series = new Set(tasks.map(({ id }) => seriesOf(id)).filter(Boolean));
    const { compare } = new Intl.Collator('en', { numeric: true });
    this.#sorted = tasks.toSorted((one, other) => compare(one.id, other.id));
    this.#ranks = new Map(this.#sorted.map((task, rank) => [task, rank]));
  }

  /** The tasks that it depends on, ticked ones too, and its title without the clauses. */
  of(task: Task): { needed: Task[]; text: string } {
    const { references, rest } = readClauses(task.words, this.#series, true);
    const needed = references.flatMap((reference) => this.#resolve(reference, task, task.line));
    const below = paragraphsOf(task).flatMap(({ line, text, isTitle }) =>
      readClauses(text, this.#series, isTitle).references.flatMap((each) => this.#resolve(each, task, line)),
    );
    // Sub-steps that depend on each other do not make their task wait for itself.
    return { needed: [...new Set([...needed, ...below.filter((other) => other !== task)])], text: rest };
  }

  #add(task: Task): void {
    const other = this.#byKey.get(idKey(task.id));
    if (other) {
      const why = task.hasOwnId && other.hasOwnId ? '' : ' A task with no id goes by its position.';
      throw new UsageError(
        `${this.#file}:${task.line}: the task on line ${other.line} has the id ${task.id} too.${why} Give each task an id of its own.`,
      );
    }
    this.#byKey.set(idKey(task.id), task);
  }

  #resolve({ from, to }: Reference, task: Task, line: number): Task[] {
    const first = this.#find(from, task, line);
    if (to === null) return [first];
    const last = this.#find(/^\d/.test(to) ? seriesOf(from) + to : to, task, line);
    const ranks = [first, last].map((end) => this.#ranks.get(end) ?? 0);
    return this.#sorted.slice(Math.min(...ranks), Math.max(...ranks) + 1).filter((other) => other !== task);
  }

  /** People write `2` for `T002`, and `T2` for "Task 2". */
  #find(id: string, task: Task, line: number): Task {
    const key = idKey(id);
    const [series = 'T'] = this.#series.size === 1 ? this.#series : [];
    const found =
      this.#byKey.get(key) ?? this.#byKey.get(/^\d/.test(key) ? series + key : key.replace(/^T(?:ASK)?/, ''));
    if (found) return found;
    throw new UsageError(
      `${this.#file}:${line}: task ${task.id} depends on ${id}, but no task in the file has that id. Correct the id, or take the dependency out.`,
    );
  }
}

type Paragraph = { line: number; text: string; isTitle: boolean };

/**
 * The prose below a title. A clause may be wrapped, or list its ids as bullets, so such lines are joined, and a
 * title that goes on is read again as a whole.
 */
function paragraphsOf(task: Task): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: Paragraph | null = task.heading ? null : { line: task.line, text: task.words, isTitle: true };
  let lead: string | null = null;
  for (const { kind, number, text: written } of task.body) {
    const text = written.trim();
    const bullet = /^(?:[-*+]|\d+[.)])\s+/.exec(text)?.[0];
    if (kind !== 'prose') open = null;
    else if (open && !bullet && !/^(?:[#|]|\*\*|\p{Lu}[\p{L} ]{0,20}:|depends|blocked)/iu.test(text)) {
      if (paragraphs.at(-1) !== open) paragraphs.push(open);
      open.text += ` ${text}`;
    } else {
      const words = text.slice(bullet?.length ?? 0);
      const listed =
        bullet && lead && /^[*`[]*(?:task |#)?[A-Z]*-?\d/i.test(words) && words.split(/: | [-–—] /)[0];
      if (!listed)
        lead = /^\W*(?:depends on|blocked by|dependencies)\W*$/i.test(words) ? 'Depends on:' : null;
      open = { line: number, text: listed ? `${lead} ${listed}` : words, isTitle: false };
      paragraphs.push(open);
    }
  }
  return paragraphs;
}
