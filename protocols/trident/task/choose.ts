import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type Cli, prose, UsageError } from 'enbanc';
import { ARCHIVE, folderOf, GENERATOR_FILE, inspectTask, readTask, slugsIn } from './folder.ts';
import { newTask, type Status, type Task } from './task.ts';

/** The statuses of the tasks that each verb takes, the usual one first. */
const TAKES: Record<'apply' | 'archive', Status[]> = {
  apply: ['ready', 'implementing'],
  archive: ['done', 'ready'],
};

const NEXT_STEPS: Record<Status, (slug: string) => string> = {
  iterating: (slug) => `Finish its design with \`enbanc trident new ${slug}\`.`,
  ready: (slug) => `Implement it with \`enbanc trident apply ${slug}\`.`,
  implementing: (slug) => `Finish it with \`enbanc trident apply ${slug}\`.`,
  done: (slug) => `Put it away with \`enbanc trident archive ${slug}\`.`,
  archived: () => 'Start another with `enbanc trident new`.',
};

const LONGEST_SLUG = 48;

/** The unfinished task with this request or this slug, or else a new one. Another task's folder is never taken. */
export function taskToDesign(root: string, request: string): Task {
  const existing = (slug: string): Task | null =>
    existsSync(folderOf(root, slug, GENERATOR_FILE)) ? readTask(folderOf(root, slug), slug) : null;
  const isOpen = ({ design }: Task): boolean => design.status !== 'done' && design.status !== 'archived';

  const named = slugsIn(root).includes(request) ? existing(request) : null;
  if (named) return isOpen(named) ? named : refuse(named, 'designed again');

  const slug = firstSuitable(slugOf(request), (candidate) => {
    const task = existing(candidate);
    return !task || (isOpen(task) && isSameRequest(task.design.request, request));
  });
  return existing(slug) ?? newTask(slug, request);
}

/** The task that is named, or the only one that the verb could mean. */
export function taskFor(verb: keyof typeof TAKES, root: string, named: string | undefined): Task {
  const slugs = slugsIn(root);
  // A shell completes the folder's path.
  const slug = named?.replace(/^(.*\/)?\.trident\/|\/+$/g, '') ?? onlyCandidate(verb, root);
  if (!slugs.includes(slug)) {
    const hint = slugs.length > 0 ? prose.suggestion(slug, slugs) : 'Start one with `enbanc trident new`.';
    throw new UsageError(`There is no task "${slug}" in ${folderOf(root)}. ${hint}`);
  }
  const task = readTask(folderOf(root, slug), slug);
  if (TAKES[verb].includes(task.design.status)) return task;
  return refuse(task, verb === 'apply' ? 'applied' : 'archived');
}

/** Asks which task is meant, where several could be. Undefined leaves the choice to `taskFor`, which never guesses. */
export async function chooseSlug(cli: Cli, verb: 'apply' | 'archive'): Promise<string | undefined> {
  const slugs = candidatesFor(verb, await cli.root());
  if (slugs.length < 2) return undefined;
  const menu = slugs.map((slug, index) => `  ${index + 1}  ${slug}\n`).join('');
  const answer = await cli.askLine(`${menu}Which task do you want to ${verb}?`);
  return slugs[Number(answer) - 1] ?? (answer || undefined);
}

/** The request in kebab-case: short, and easy to type on any keyboard. */
export function slugOf(request: string): string {
  const words = wordsOf(request);
  const latin = words.flatMap((word) => word.match(/[a-z0-9]+/g) ?? []);
  const stem = shortened(latin.join('-')) || 'task';
  // Without its non-Latin letters, many requests would get the same slug, so a hash is added.
  const isLossy = latin.length === 0 || latin.join('') !== words.join('');
  if (isLossy) return `${stem}-${createHash('sha256').update(request.trim()).digest('hex').slice(0, 6)}`;
  return stem === ARCHIVE ? `${stem}-task` : stem;
}

/** The first of `name`, `name-2`, `name-3` and so on that will do. */
export function firstSuitable(name: string, suits: (candidate: string) => boolean): string {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`;
    if (suits(candidate)) return candidate;
  }
}

/** The tasks that a verb could mean when none is named. */
function candidatesFor(verb: keyof typeof TAKES, root: string): string[] {
  const withStatus = (status: Status): string[] =>
    slugsIn(root).filter((slug) => inspectTask(folderOf(root, slug), slug).task?.design.status === status);
  // A design that was never implemented is archived only by name.
  const statuses = verb === 'archive' ? TAKES.archive.slice(0, 1) : TAKES.apply;
  return statuses.map(withStatus).find((slugs) => slugs.length > 0) ?? [];
}

function onlyCandidate(verb: keyof typeof TAKES, root: string): string {
  const [candidate, ...others] = candidatesFor(verb, root);
  if (candidate && others.length === 0) return candidate;
  if (candidate) throw new UsageError(`Name the task to ${verb}: ${[candidate, ...others].join(', ')}.`);

  const damage = slugsIn(root).flatMap((slug) => {
    const inspected = inspectTask(folderOf(root, slug), slug);
    return inspected.task ? [] : inspected.damage;
  });
  throw new UsageError(
    [`No task is ${TAKES[verb][0]}. See \`enbanc trident status\`.`, ...damage].join('\n'),
  );
}

function refuse({ slug, design: { status } }: Task, deed: string): never {
  throw new UsageError(`${slug} is ${status}, so it cannot be ${deed}. ${NEXT_STEPS[status](slug)}`);
}

/** Letter case and spacing do not make another request. Symbols do: "C++" is not "C#". */
function isSameRequest(one: string, other: string): boolean {
  const plainly = (text: string): string => text.toLowerCase().replaceAll(/\s+|[.!?。]+\s*$/g, '');
  return plainly(one) === plainly(other);
}

function wordsOf(text: string): string[] {
  const unaccented = text.normalize('NFKD').replaceAll(/[\p{M}'’]/gu, '');
  return unaccented.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function shortened(slug: string): string {
  if (slug.length <= LONGEST_SLUG) return slug;
  const wordEnd = slug.lastIndexOf('-', LONGEST_SLUG);
  return slug.slice(0, wordEnd > 0 ? wordEnd : LONGEST_SLUG);
}
