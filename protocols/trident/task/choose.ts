import { existsSync } from 'node:fs';
import { prose, UsageError } from 'enbanc';
import { folderOf, GENERATOR_FILE, inspectTask, readTask, slugsIn } from './folder.ts';
import { firstSuitable, isSameRequest, slugOf } from './slug.ts';
import { newTask, type Status, type Task } from './task.ts';

/** What each verb takes, the usual first. */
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

/** The tasks that a verb could mean when none is named. */
export function candidatesFor(verb: keyof typeof TAKES, root: string): string[] {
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
