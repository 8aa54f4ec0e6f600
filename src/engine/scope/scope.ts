import type { Queue } from '../../base/queue.ts';
import type { CheckStanding } from '../evidence-vocabulary.ts';
import type { Passes } from '../gate/passes.ts';
import type { Change, Given } from '../plan.ts';
import type { KeptFile } from '../ports.ts';
import { ownKey } from '../state/queries.ts';
import type { DecidedGate } from '../state/state.ts';
import type { Base, SideWorktree, Submission } from '../vocabulary.ts';
import type { Execution } from './execution.ts';
import type { Iterations, OpenIteration } from './iterations.ts';

/** What all the scopes of one execution share. A replay builds it again from the results of steps. */
export interface Play {
  execution: Execution;
  checks: CheckStanding[];
  /** The change that is to be judged before any author works. Null once the run has been amended. */
  change: Change | null;
  amendment: string | null;
  iterations: Iterations;
  passes: Passes;
  /** The scopes of the forks that are open. */
  forks: Set<Scope>;
  /** By seat, since each takes one turn at a time. */
  turnQueues: Map<string, Queue>;
  /** The protocol's calls that have not returned. Each is an `Error`, for the sake of its stack. */
  pending: Set<Error>;
}

/** Where a protocol's call takes place: the whole run, a round, a branch, a fork, or another protocol. */
export interface Scope extends Given {
  play: Play;
  /** What its steps' keys begin with. */
  path: string;
  task: string;
  /** What its candidates are compared with, where that is not the run's base. */
  base: Base | null;
  /** Null outside any round. */
  iteration: OpenIteration | null;
  fork: OpenFork | null;
  /** The names of the branches and forks that lead to it, for screens. */
  label: string;
  /** Only the outermost scope's rounds count against the cap that the operator can raise. */
  isOutermost: boolean;
  /** How many second opinions its panel had. The steps after a larger panel are new ones. */
  secondOpinions: number;
}

export interface OpenFork {
  /** What the keys of its own steps begin with. */
  path: string;
  label: string;
  worktree: SideWorktree;
  /** The seat of each role that has one here. `ready` settles once its pane is open. */
  seats: Map<string, { name: string; ready: Promise<void> }>;
  isClosed: boolean;
  /** Its gates so far, each with the work that it was on. */
  gates: { gate: DecidedGate; part: Submission }[];
  lastAuthor: Iterations['lastAuthor'];
  /** The paths that its last merge has left in conflict. */
  conflicts: string[];
  /** Where it is that of a task: its id, and the run's list with the ticks as they should be now. */
  task: { id: string; list(alsoPassed?: string): KeptFile | null } | null;
}

/** The key of the scope's next step of that name. */
export function nextKey({ play, path, secondOpinions }: Scope, name: string, keyOf = ownKey): string {
  return play.execution.keys.take(keyOf(`${path}${secondOpinions > 0 ? `+${secondOpinions}` : ''}/${name}`));
}

/** A scope inside another, whose steps are named apart from all others. */
export function innerScope(outer: Scope, name: string, changes: Partial<Scope> = {}): Scope {
  const path = outer.play.execution.keys.takePath(`${outer.path}/${name}`);
  const label = [outer.label, path.slice(outer.path.length + 1).replace('#', '-')].filter(Boolean).join('-');
  return { ...outer, path, label, isOutermost: false, secondOpinions: 0, ...changes };
}
