import { listed } from '../../base/quantities.ts';
import { ProtocolError } from '../protocol-error.ts';
import { CHOICES, type Question } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { noticeEdits, restoreFiles } from '../scope/operator-edits.ts';
import { step } from '../scope/step.ts';
import { checkOutput, isCheckOutput, pathsOf } from '../state/queries.ts';
import type { DecidedGate, RunState } from '../state/state.ts';
import { isTaskOverridden } from '../state/tasks.ts';
import { covers, type Paths } from '../turn/job.ts';
import type { Base, Candidate, Outcome } from '../vocabulary.ts';
import { baseOf } from './baseline.ts';

/** What the gates of one execution have let through. Outcomes and commits go by this, and never by a protocol's word. */
export class Passes {
  /** The last candidate that passed with its checks. */
  judged: Candidate | null = null;
  /** The operator has taken work that had not passed. */
  isOverridden = false;
  readonly #execution: Execution;
  #latest: DecidedGate | null = null;
  /** What may differ from `judged` all the same. */
  #excused: Paths[] = [];
  #areFilesAccepted = false;

  constructor(execution: Execution) {
    this.#execution = execution;
  }

  enter(gate: DecidedGate, candidate: Candidate): void {
    this.#latest = gate;
    if (!gate.passed) return;
    this.isOverridden ||= gate.override !== null;
    if (candidate.isDesign) return;
    this.judged = candidate;
    this.#excused = [];
    this.#areFilesAccepted = false;
  }

  excuse(paths: Paths): void {
    this.#excused.push(paths);
  }

  /** The operator takes the files as they are. That holds until an author works on them again. */
  acceptFiles(): void {
    this.isOverridden = true;
    this.#areFilesAccepted = true;
  }

  noteAuthorsTurn(): void {
    this.#areFilesAccepted = false;
  }

  /** Whether a gate that a protocol hands back has passed, according to the journal. `use` names what it is wanted for. */
  hasPassed(claimed: unknown, use: string): boolean {
    const key = claimed instanceof Object && 'key' in claimed ? String(claimed.key) : '';
    const gate = this.#execution.state.iterations.find((record) => record.gate?.key === key)?.gate;
    if (!gate) {
      throw new ProtocolError(
        `${use} needs a gate on the checkout, as round.gate() returns it. A fork's work must be adopted and gated first.`,
      );
    }
    if (gate.passed && key !== this.#latest?.key) {
      throw new ProtocolError(
        `${use} needs the latest gate, and a later one has been decided since this one passed.`,
      );
    }
    return gate.passed;
  }

  /** The paths at which the files are not what passed, less what the checks, the hooks and the operator's leave explain. */
  async unjudged(tree: string): Promise<string[]> {
    const { state, ports } = this.#execution;
    const { judged } = this;
    const passedTree = this.#passed().tree;
    if (tree === passedTree || this.#areFilesAccepted) return [];

    const changes = await ports.workspace.changes(passedTree, tree);
    const unexplained = changes.filter(
      ({ path, status }) =>
        !(judged && isCheckOutput(judged, path)) &&
        !(status === 'added' && checkOutput(state).includes(path)),
    );
    return pathsOf(unexplained).filter(
      (path) => !state.rewrittenByHooks.includes(path) && !this.#excused.some((paths) => covers(paths, path)),
    );
  }

  /** The outcome of a run whose protocol has returned. */
  async outcomeOf(returned: unknown): Promise<Outcome> {
    if (returned === 'stopped') return 'stopped';
    if (this.#execution.state.plan.tasks) return outcomeOfTasks(this.#execution.state);
    if (returned === undefined || returned === null) return 'rejected';
    if (!this.hasPassed(returned, 'What play() returns')) return 'rejected';
    if (!this.judged?.isExisting) await this.#settleLaterChanges();
    return this.isOverridden ? 'overridden' : 'accepted';
  }

  /** The operator's own edits after the gate are theirs to make, and `status` calls such a pass stale. */
  async #settleLaterChanges(): Promise<void> {
    const execution = this.#execution;
    const { state, ports } = execution;
    for (;;) {
      const { tree, paths } = await execution.effect(async () => {
        await noticeEdits(execution);
        const tree = await ports.workspace.currentTree();
        const theirs = state.operatorEdits.slice(state.editsBeforePass).flatMap((edit) => edit.paths);
        return { tree, paths: (await this.unjudged(tree)).filter((path) => !theirs.includes(path)) };
      });
      if (paths.length === 0) return;

      const key = execution.keys.take(`unjudged/${tree.slice(0, 12)}`);
      const { choice } = await ask(execution, unjudgedQuestion(key, paths));
      if (choice === 'allow') {
        this.isOverridden = true;
        this.excuse(paths);
      } else await step(execution, `${key}/undone`, () => restoreFiles(execution, this.#passed()));
    }
  }

  #passed(): Base {
    return this.judged ?? baseOf(this.#execution.state);
  }
}

function outcomeOfTasks(state: RunState): Outcome {
  const tasks = [...state.tasks.values()];
  if (!tasks.every(({ ended }) => ended?.type === 'task.passed')) return 'rejected';
  return tasks.some((task) => isTaskOverridden(state, task)) ? 'overridden' : 'accepted';
}

function unjudgedQuestion(key: string, paths: string[]): Question {
  return {
    key,
    kind: 'unjudged',
    text: `The work passed its gate, but no gate has judged the changes to ${listed(paths)}.`,
    detail: paths.join('\n'),
    role: null,
    choices: [
      { id: 'undo', label: 'Put all files back as they passed (a snapshot keeps the changes)' },
      { id: 'allow', label: 'Keep the changes, as an override' },
      CHOICES.stop,
    ],
  };
}
