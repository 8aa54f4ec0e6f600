import { failureMessage } from '../../base/disk-errors.ts';
import { DivergenceError, ProtocolError, placeInSources } from '../protocol-error.ts';
import { CHOICES } from '../questions.ts';
import type { TaskOptions } from '../run.ts';
import { ask, isOpen } from '../scope/ask.ts';
import { requireNothingPending } from '../scope/calls.ts';
import { openFork } from '../scope/forks.ts';
import { OutOfRounds } from '../scope/iterations.ts';
import type { OpenFork, Scope } from '../scope/scope.ts';
import { step } from '../scope/step.ts';
import { ownKey } from '../state/queries.ts';
import type { RunState, TaskRecord } from '../state/state.ts';
import { doingFor, gatesOfTask, scopeOfTask, seatsOfTask, worktreeOfTask } from '../state/tasks.ts';
import { Lane } from './merge.ts';
import { nextMove } from './schedule.ts';
import { waitForSlot } from './slot.ts';

/** The protocol's work on one task, in the scope of that task's fork. */
type Work = (scope: Scope, lane: Lane) => Promise<unknown>;

/** Takes each of the plan's tasks through `work`, as its turn comes. Returns when all have ended. */
export async function playTasks(outer: Scope, work: Work, how: TaskOptions): Promise<void> {
  const { execution, iterations } = outer.play;
  const { state } = execution;
  if (!state.plan.tasks || outer.path !== 'run') {
    throw new ProtocolError(
      'tasks() plays the "tasks" that prepare() has returned. Call it once, on the run itself.',
    );
  }
  const scope = { ...outer, iteration: await iterations.forLooseWork('turn') };
  const lane = new Lane();
  const playing = new Map<TaskRecord, Promise<void>>();
  const playBegun = (): void => {
    for (const task of state.tasks.values()) {
      if (task.startedAt === null || playing.has(task)) continue;
      playing.set(
        task,
        playTask(scope, task, lane, work, how).catch((error: unknown) => execution.fail(error)),
      );
    }
  };

  playBegun();
  await execution.catchUp();
  while ([...state.tasks.values()].some(({ ended }) => !ended)) {
    const move = nextMove(state);
    if (move) execution.record(move);
    else await execution.nextEvent();
    playBegun();
  }
  await Promise.all(playing.values());
}

/** Plays a task until it has passed, failed or been given up, and closes its fork. */
async function playTask(
  outer: Scope,
  task: TaskRecord,
  lane: Lane,
  work: Work,
  how: TaskOptions,
): Promise<void> {
  const { execution } = outer.play;
  const { state } = execution;
  const path = `${outer.path}/${scopeOfTask(task.id)}`;
  const isOver = (): boolean =>
    Boolean(task.ended || task.givenUpAt || execution.finished(ownKey(`${path}/closed`)));
  const isAtRest = (): boolean =>
    !doingFor(state, task) && task.turns.every((turn) => turn.state !== 'running');
  let isPlayed = false;
  await Promise.race([
    tryUntilOver(outer, task, path, isOver, () => tryTask(outer, task, lane, work, how)),
    execution.until(() => isPlayed || (task.givenUpAt !== null && isAtRest())),
  ]);
  isPlayed = true;

  execution.keys.skip(path);
  const kept = await closeTask(outer, task, path);
  if (task.ended) return;
  await execution.catchUp();
  execution.record({ type: 'task.failed', task: task.id, why: whyFailed(state, task), work: kept });
}

/** An error in one task is a question about that task, so that the others go on. */
async function tryUntilOver(
  { play: { execution } }: Scope,
  task: TaskRecord,
  path: string,
  isOver: () => boolean,
  tryOnce: () => Promise<void>,
): Promise<void> {
  const { state } = execution;
  for (let faults = 1; !isOver(); ) {
    const key = `faults/${scopeOfTask(task.id)}/${faults}`;
    if (execution.finished(key)) {
      faults++;
      continue;
    }
    if (isOpen(state, key)) {
      execution.keys.skip(path);
      await execution.until(() => !isOpen(state, key));
      continue;
    }

    execution.keys.forget(path);
    const error = await tryOnce().then(
      () => null,
      (thrown: unknown) => thrown ?? 'Unknown error',
    );
    if (error === null || error instanceof OutOfRounds) return;
    if (execution.signal.aborted || error instanceof DivergenceError) throw error;
    const place = placeInSources(error, state.sources);
    const [text, ...detail] = `${place ? `${place}: ` : ''}${failureMessage(error)}`.split('\n');
    execution.keys.skip(path);
    await ask(execution, {
      key,
      kind: 'task-error',
      byProtocol: true,
      text: `It cannot go on: ${text}`,
      detail: detail.join('\n'),
      role: null,
      choices: [CHOICES.retry, CHOICES.stop],
    });
  }
}

async function tryTask(
  outer: Scope,
  task: TaskRecord,
  lane: Lane,
  work: Work,
  { tick }: TaskOptions,
): Promise<void> {
  const { execution } = outer.play;
  const { state } = execution;
  const name = scopeOfTask(task.id);
  // Its calls and its fork are its own, so that one which is given up leaves nothing for the run to wait on.
  const own = { ...outer, play: { ...outer.play, pending: new Set<Error>(), forks: new Set<Scope>() } };
  const open = (): Promise<Scope> => openFork(own, name, { task: task.brief ?? task.text, label: task.id });
  const opened = ownKey(`${outer.path}/${name}/opened`);
  if (!execution.finished(opened)) {
    await execution.catchUp();
    await waitForSlot(execution, opened);
  }
  const scope = await (execution.finished(opened) ? open() : lane.files.run(open));

  const { taskList: path } = state.plan;
  (scope.fork as OpenFork).task = {
    id: task.id,
    list(alsoPassed) {
      const isPassed = ({ id, ended }: TaskRecord): boolean =>
        id === alsoPassed || ended?.type === 'task.passed';
      const passed = (): string[] => [...state.tasks.values()].filter(isPassed).map(({ id }) => id);
      return path && tick ? { path, rewrite: (text) => tick(text, passed()) } : null;
    },
  };
  await work(scope, lane);
  requireNothingPending(own.play);
}

/** Closes a task's panes and its worktree. Returns the snapshot that keeps its files, if it had changed any. */
function closeTask({ play: { execution } }: Scope, task: TaskRecord, path: string): Promise<string | null> {
  const { workspace } = execution.ports;
  return step(execution, ownKey(`${path}/closed`), async () => {
    for (const { role } of seatsOfTask(execution.state, task)) {
      await workspace.removeCopy(role);
      execution.record({ type: 'seat.removed', key: ownKey(`${path}/unseat:${role}`), role });
    }
    const worktree = worktreeOfTask(execution.state, task);
    return worktree ? workspace.worktrees.close(worktree) : null;
  });
}

function whyFailed(state: RunState, task: TaskRecord): string {
  if (task.givenUpAt) return `you gave it up when asked: ${task.givenUpAt}`;
  const gate = gatesOfTask(state, task).at(-1);
  if (gate && !gate.passed)
    return gate.override ? `you turned it down: ${gate.override.reason}` : gate.decision.explanation;
  return task.merges.at(-1)?.setback ?? 'its protocol ended with no work that had passed';
}
