import { prose, repo } from 'enbanc';
import type { SprintPlan, Task } from '../replies.ts';

const MOST_QUICK_FILES = 2;

export interface PlanLimits {
  /** The ids of the tasks that are merged already. */
  done: string[];
  /** The ids of the tasks that the last plan left unmerged. */
  open: string[];
  quick: boolean;
  /** Whether a change to the path would be committed. */
  isWork(path: string): boolean;
}

/** Each task goes in the earliest wave in which all that it depends on is done. Tasks in a cycle are in none. */
export function wavesOf(tasks: Task[], done: string[]): Task[][] {
  const placed = new Set(done);
  const waves: Task[][] = [];
  for (;;) {
    const wave = tasks.filter(({ id, depends }) => !placed.has(id) && depends.every((on) => placed.has(on)));
    if (wave.length === 0) return waves;
    waves.push(wave);
    for (const { id } of wave) placed.add(id);
  }
}

/** Why a plan cannot be built, in words for its author. */
export function planFaults(
  { tasks, resolved }: SprintPlan,
  { done, open, quick, isWork }: PlanLimits,
): string[] {
  if (tasks.length + done.length === 0) return ['The plan has no task.'];
  const misnamed = namingFaults(tasks, done);
  if (misnamed.length > 0) return misnamed;
  const waves = wavesOf(tasks, done);
  return [
    ...cycleFaults(tasks.filter((task) => !waves.flat().includes(task))),
    ...waves.flatMap(sharedFiles),
    ...tasks.flatMap(({ id, files }) =>
      files
        .filter((file) => !isWork(file))
        .map((file) => `${id} names ${file}, which only the supervisor or a check writes.`),
    ),
    ...open
      .filter((id) => ![...tasks, ...resolved].some((entry) => entry.id === id))
      .map((id) => `${id} is not merged. Plan it again, or say in "resolved" what becomes of it.`),
    ...(quick ? quickFaults(tasks) : []),
  ];
}

/** The unmerged tasks that a plan neither repeats nor replaces with new tasks on the same files. */
export function droppedTasks({ tasks }: SprintPlan, unmerged: Task[]): Task[] {
  const isIn = (others: Task[], { id }: Task): boolean => others.some((other) => other.id === id);
  const takenOver = tasks.filter((task) => !isIn(unmerged, task)).flatMap(({ files }) => files);
  return unmerged.filter(
    (task) => !isIn(tasks, task) && !task.files.every((file) => repo.covers(takenOver, file)),
  );
}

/** An id as part of the name of a seat. */
export function nameFor(id: string): string {
  return id.replaceAll('.', '_');
}

/** Ids name folders, and some file systems ignore letter case. */
function namingFaults(tasks: Task[], done: string[]): string[] {
  const known = [...done, ...tasks.map(({ id }) => id)];
  const folderNames = known.map((id) => nameFor(id).toLowerCase());
  const repeated = known.filter((id, place) => folderNames.indexOf(nameFor(id).toLowerCase()) !== place);
  return [
    ...repeated.map((id) => `The id ${id} is taken. Give each task an id of its own.`),
    ...tasks.flatMap(({ id, depends }) =>
      depends.filter((on) => !known.includes(on)).map((on) => `${id} depends on ${on}, which is no task.`),
    ),
  ];
}

/** Every task without a wave depends on another one, so following the dependencies finds a cycle. */
function cycleFaults(stuck: Task[]): string[] {
  const trail: string[] = [];
  let task = stuck[0];
  while (task && !trail.includes(task.id)) {
    const { id, depends } = task;
    trail.push(id);
    task = stuck.find((other) => depends.includes(other.id));
  }
  if (!task) return [];
  const cycle = [...trail.slice(trail.indexOf(task.id)), task.id];
  return [`The dependencies form a cycle: ${cycle.join(' → ')}.`];
}

function sharedFiles(wave: Task[], index: number): string[] {
  const within = (first: Task, second: Task): string[] => {
    const others = second.files.map((file) => file.toLowerCase());
    return first.files.filter((file) => repo.covers(others, file.toLowerCase()));
  };
  return wave.flatMap((first, place) =>
    wave.slice(place + 1).flatMap((second) => {
      const shared = [...new Set([...within(first, second), ...within(second, first)])];
      if (shared.length === 0) return [];
      return (
        `${first.id} and ${second.id} share ${prose.listed(shared)} in wave ${index + 1}. ` +
        'Make one depend on the other, or divide the files.'
      );
    }),
  );
}

function quickFaults(tasks: Task[]): string[] {
  const isSmall = tasks.length === 1 && tasks.every(({ files }) => files.length <= MOST_QUICK_FILES);
  return isSmall ? [] : ['A quick sprint is one task of fewer than 3 files.'];
}
