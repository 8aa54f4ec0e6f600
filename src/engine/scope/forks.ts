import { createHash } from 'node:crypto';
import { suggestion } from '../../base/suggestion.ts';
import { baseOf } from '../gate/baseline.ts';
import { ProtocolError } from '../protocol-error.ts';
import type { ForkOptions, SeatOptions } from '../run.ts';
import { ownKey, seatOf } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import type { Seat } from '../vocabulary.ts';
import { iterationOf } from './rounds.ts';
import { innerScope, nextKey, type OpenFork, type Scope } from './scope.ts';
import { step } from './step.ts';

/** A seat's name becomes the name of its folders. */
const SEAT_NAME = /^\w[\w.-]{0,119}$/;

export async function openFork(outer: Scope, name: string, how: ForkOptions = {}): Promise<Scope> {
  if (outer.fork) throw new ProtocolError('A fork cannot open another. Open both from the round or the run.');
  const { execution, forks } = outer.play;
  const scope = innerScope(outer, name, { task: how.task ?? outer.task });
  const { path } = scope;
  const key = execution.keys.take(ownKey(`${path}/opened`));

  scope.iteration = await iterationOf(outer, 'turn');
  const worktree = await step(execution, key, () =>
    execution.ports.workspace.worktrees.open(`${slugOf(scope.label)}-${digestOf(path)}`, execution.signal),
  );
  const { startCommit: commit, startTree: tree = commit } = worktree;
  scope.base = { ...baseOf(execution.state), commit, tree };
  scope.label = how.label ?? scope.label;
  scope.fork = {
    path,
    label: scope.label,
    worktree,
    seats: new Map(),
    isClosed: false,
    gates: [],
    lastAuthor: null,
    conflicts: [],
    task: null,
  };
  forks.add(scope);
  return scope;
}

/** Returns the snapshot that keeps the fork's work, if it had any. */
export async function closeFork(scope: Scope): Promise<string | null> {
  const { execution, forks } = scope.play;
  const fork = scope.fork as OpenFork;
  const key = ownKey(`${fork.path}/closed`);
  if (!fork.isClosed) execution.keys.take(key);
  fork.isClosed = true;
  forks.delete(scope);
  for (const { name } of [...fork.seats.values()]) await removeSeat({ ...scope, path: fork.path }, name);
  return step(execution, key, () => execution.ports.workspace.worktrees.close(fork.worktree));
}

/** The seat that takes a role's turns in a scope. In a fork, a role of the protocol's gets one of its own. */
export function seatFor(scope: Scope, role: string): { name: string; ready: Promise<void> } {
  const { state } = scope.play.execution;
  const { fork } = scope;
  const seat = requireSeat(scope, role);
  if (fork?.isClosed)
    throw new ProtocolError(`The fork ${fork.label} is closed, so ${role} cannot work in it.`);
  if (fork && state.plan.seats.some((planned) => planned.role === role)) {
    return fork.seats.get(role) ?? addSeat({ ...scope, path: fork.path }, role, {});
  }
  if (seat.pooled)
    throw new ProtocolError(`${role} is pooled. Give it a pane with seat(), or use it in a fork.`);
  return { name: role, ready: Promise.resolve() };
}

export function addSeat(
  scope: Scope,
  role: string,
  how: SeatOptions,
): { name: string; ready: Promise<void> } {
  const { execution } = scope.play;
  const { fork } = scope;
  requireSeat(scope, role);
  const name = how.as ?? seatName(execution.state, role, scope.label);
  if (!how.as && !scope.label)
    throw new ProtocolError('Outside a fork, seat() needs a name. Give it one with "as".');
  if (!SEAT_NAME.test(name) || execution.state.plan.seats.some((planned) => planned.role === name)) {
    throw new ProtocolError(
      `"${name}" cannot name a seat. Use letters, digits, "-" and "_", and no role's own name.`,
    );
  }

  const key = nextKey(scope, `seat:${name}`);
  const open = async (): Promise<void> => {
    if (execution.finished(key)) return;
    await execution.catchUp();
    const { pooled: _, ...model } = seatOf(execution.state, role);
    const { agent, model: modelName } = how.player ?? model;
    const { fallback = model.fallback, stage = model.stage } = how;
    const [like, task] = [model.like ?? role, fork?.task?.id];
    const seat: Seat = { ...model, role: name, like, agent, model: modelName, fallback, stage, task };
    execution.record({ type: 'seat.added', key, seat });
  };
  const seating = { name, ready: open() };
  fork?.seats.set(role, seating);
  return seating;
}

export async function removeSeat(scope: Scope, name: string): Promise<void> {
  const { execution } = scope.play;
  const key = nextKey(scope, `unseat:${name}`);
  for (const [role, seating] of scope.fork?.seats ?? []) {
    if (seating.name === name) scope.fork?.seats.delete(role);
  }
  if (execution.finished(key)) return;
  await execution.effect(async () => {
    await execution.ports.workspace.removeCopy(name);
    execution.record({ type: 'seat.removed', key, role: name });
  });
}

export function requireSeat({ play }: Scope, role: string): Seat {
  const { seats } = play.execution.state;
  const seat = seats.find((each) => each.role === role);
  if (seat) return seat;
  const known = seats.map((each) => each.role);
  throw new ProtocolError(`This run has no role "${role}". ${suggestion(String(role), known)}`);
}

/** A role with a count has seats such as `critic-2`, which `critic` in the fork `2` must not be taken for. */
function seatName({ plan }: RunState, role: string, label: string): string {
  const isNumbered = plan.seats.some((planned) => planned.role.startsWith(`${role}-`));
  return `${role}${isNumbered ? '.' : '-'}${slugOf(label)}`;
}

/** Fit for the name of a file or a branch. Two labels never get the same one. */
function slugOf(label: string): string {
  const slug = label.replaceAll(/[^\w-]+/g, '-').slice(0, 40);
  return slug === label && /^\w/.test(slug) ? slug : `${slug.replace(/^-+/, '')}${digestOf(label)}`;
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 6);
}
