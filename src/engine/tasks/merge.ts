import { listed } from '../../base/quantities.ts';
import { Queue } from '../../base/queue.ts';
import type { CheckResult } from '../evidence-vocabulary.ts';
import { openBlockers } from '../findings/ledger.ts';
import { OPERATOR } from '../findings/own-findings.ts';
import { partNamed } from '../findings/subject.ts';
import { underStandings } from '../gate/baseline.ts';
import { checkUntilSettled } from '../gate/checks.ts';
import { ProtocolError } from '../protocol-error.ts';
import type { Gate } from '../run.ts';
import { landTask } from '../scope/commits.ts';
import { nextKey, type OpenFork, type Scope } from '../scope/scope.ts';
import { step } from '../scope/step.ts';
import { checkOutput, isCheckOutput, pathsOf, redChecks } from '../state/queries.ts';
import type { RunState, TaskRecord } from '../state/state.ts';
import { waitWhileHeld } from '../turn/wait-to-start.ts';
import type { Base, SideWorktree, Snapshot } from '../vocabulary.ts';
import { waitForSlot } from './slot.ts';

/** What the tasks of a run take in turns. */
export class Lane {
  /** From the start of a merge to its commit, so that the branch does not move under the checks. */
  readonly merges = new Queue();
  /** While the checkout's files are written, or copied for a new task. */
  readonly files = new Queue();
}

/** A change that has passed, between two snapshots or commits. */
interface Passed {
  from: string;
  to: string;
  /** The paths at which the checks have written. */
  output: string[];
}

/** What came of putting a task's work on top of the branch. */
interface Tried {
  conflicts: string[];
  /** With the branch's files as its start. */
  worktree: SideWorktree;
  /** The files that the checks were green on, and the paths of the work among them. Null after a setback. */
  green: { files: Snapshot; paths: string[] } | null;
}

/**
 * Puts the work that passed a task's gate on top of the run's branch, in the task's own worktree, and runs the checks
 * there. If they are green, those very files are committed. If not, the worktree is ready for the author.
 */
export async function mergeTask(
  scope: Scope,
  lane: Lane,
  gate: Gate | null,
  message: string,
): Promise<boolean> {
  const { execution } = scope.play;
  const fork = scope.fork as OpenFork;
  const task = execution.state.tasks.get(fork.task?.id ?? '') as TaskRecord;
  const passed = passedWork(fork, task, gate);
  if (!message?.trim()) throw new ProtocolError('A commit needs a message.');
  const key = nextKey(scope, 'merge');

  const merge = async (): Promise<Tried> => {
    const tried = await step(execution, key, () => tryMerge(scope, task, passed));
    // What keeps a commit from being made concerns the branch, so no other task may go past it.
    const stopAll = (error: unknown): Promise<void> => {
      execution.fail(error);
      return execution.until(() => false);
    };
    if (tried.green)
      await commit(scope, lane, key, task, { ...tried, green: tried.green }, message).catch(stopAll);
    return tried;
  };
  // A merge that was cut off before its commit asks for the lane during the replay, and so before any other.
  const earlier = execution.finished<Tried>(key)?.result;
  if (!earlier) {
    await execution.catchUp();
    await waitWhileHeld(execution, { key, label: 'the merge' });
    await waitForSlot(execution, key);
  }
  const { worktree, green, conflicts } = earlier && !earlier.green ? earlier : await lane.merges.run(merge);

  Object.assign(fork, { worktree, conflicts });
  scope.base = { ...(scope.base as Base), commit: worktree.startCommit, tree: worktree.startTree as string };
  return green !== null;
}

/** Goes by the engine's own record of the gate, and not by the protocol's copy. */
function passedWork(fork: OpenFork, task: TaskRecord, claimed: Gate | null): Passed {
  const last = fork.gates.at(-1);
  if (task.ended) throw new ProtocolError(`Task ${task.id} has been merged already.`);
  if (claimed === null && task.passedIn && !last) {
    return { from: `${task.passedIn}^`, to: task.passedIn, output: [] };
  }
  if (!last?.gate.passed || last.gate.key !== claimed?.key || last.part.isDesign) {
    throw new ProtocolError(
      'merge() needs the latest gate of this task, on its files, and that gate must have passed.',
    );
  }
  const { part } = last;
  if (part.worktree?.startCommit !== fork.worktree.startCommit) {
    throw new ProtocolError('That gate has had its merge, and the work came back. It needs a new gate.');
  }
  const output = part.rewritten.filter((path) => isCheckOutput(part, path));
  return { from: part.base.commit, to: part.commit, output };
}

async function tryMerge(scope: Scope, task: TaskRecord, { from, to, output }: Passed): Promise<Tried> {
  const { execution, checks: standings } = scope.play;
  const { state, signal } = execution;
  const { workspace } = execution.ports;
  const fork = scope.fork as OpenFork;
  execution.record({ type: 'task.merging', task: task.id });
  const change = { from, to, leaveOut: output, kept: fork.task?.list(task.id) ?? null };
  const { worktree, conflicts } = await workspace.worktrees.update(fork.worktree, change, signal);

  const known = [...checkOutput(state), ...output];
  const checked =
    conflicts.length === 0 &&
    (await checkUntilSettled(execution, workspace.inFork(worktree), `merge-${worktree.name}`, known));
  const checks = checked ? underStandings(checked.results, standings) : [];
  const red = redChecks({ checks });
  const changes = checked ? await workspace.changes(worktree.startTree as string, checked.snapshot.tree) : [];
  const setback = whyNot(conflicts, red) ?? lateComment(state, task);
  execution.record({ type: 'task.merged', task: task.id, setback, conflicts, checks });
  if (setback !== null || !checked) return { worktree, conflicts, green: null };

  const work = changes.filter(
    ({ path, status }) => !(status === 'added' && checked.generated.includes(path)),
  );
  return { worktree, conflicts, green: { files: checked.snapshot, paths: pathsOf(work) } };
}

function whyNot(conflicts: string[], red: CheckResult[]): string | null {
  if (conflicts.length > 0) return `it conflicts with the branch in ${listed(conflicts)}`;
  if (red.length === 0) return null;
  return `merged with the branch, ${red.map(({ command, ending }) => `${command} is red (${ending})`).join('; ')}`;
}

/** The operator may have commented while the task waited for its merge. */
function lateComment(state: RunState, { id, decidedAt }: TaskRecord): string | null {
  const open = openBlockers(state, { tree: '', part: partNamed(id), isText: false });
  const isLate = open.some(({ holders, raisedAt }) => holders.includes(OPERATOR) && raisedAt > decidedAt);
  return isLate ? 'a comment of yours came after its gate' : null;
}

async function commit(
  { play: { execution } }: Scope,
  lane: Lane,
  mergeKey: string,
  task: TaskRecord,
  { worktree, green: { files, paths } }: Tried & { green: object },
  message: string,
): Promise<void> {
  const { workspace } = execution.ports;
  const key = `${mergeKey}/commit`;
  const isWork = new Set(paths);
  const request = {
    message,
    base: worktree.startCommit,
    commit: files.commit,
    includes: (path: string) => isWork.has(path),
  };
  await lane.files.run(() =>
    step(execution, key, async () => {
      const commit = await landTask(execution, key, request);
      await workspace.worktrees.shareDependencies(worktree, paths, execution.signal);
      // Also after a stop, since the commit is on the branch.
      execution.log.record({
        type: 'task.passed',
        task: task.id,
        commit,
        tree: await workspace.currentTree(),
      });
    }),
  );
}
