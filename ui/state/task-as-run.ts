import { labelOf } from '../../src/engine/findings/subject.ts';
import { reviewsOfPart } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState, TaskRecord, Turn } from '../../src/engine/state/state.ts';
import { doingFor, worktreeOfTask } from '../../src/engine/state/tasks.ts';
import type { Submission } from '../../src/engine/vocabulary.ts';

/**
 * One task of a queue in the shape of a plain run, so that every view can show it. Each of its candidates is an
 * iteration. The controls, the questions and the outcome stay those of the whole run.
 */
export function taskAsRun(run: RunState, task: TaskRecord): RunState {
  const numbers = new Map(task.submissions.map(({ key }, index) => [key, index + 1]));
  const submissions = task.submissions.map((work, index) => ({ ...work, iteration: index + 1 }));
  const turns = numberedTurns(run, task, numbers);
  const count = Math.max(submissions.length, ...turns.map(({ iteration }) => iteration));
  const own = run.seats.filter((seat) => seat.task === task.id);
  const { plan } = run;
  const root = (!task.ended && worktreeOfTask(run, task)?.root) || plan.repository.root;
  return {
    ...run,
    // A protocol's own board is of whichever task wrote it last.
    plan: {
      ...plan,
      repository: { ...plan.repository, root },
      board: plan.board === 'own' ? 'iterations' : plan.board,
    },
    board: null,
    seats: [...run.seats.filter(({ pooled }) => pooled), ...own],
    added: new Set(own.map(({ role }) => role)),
    tasks: new Map([[task.id, task]]),
    checking: doingFor(run, task) === 'checking',
    iteration: count,
    iterations: Array.from({ length: count }, (_, index) =>
      iterationOf(run, task, index + 1, submissions[index]),
    ),
    submissions: new Map(submissions.map((work) => [work.key, work])),
    turns,
    lastTurns: new Map(turns.map((turn) => [turn.role, turn])),
    comments: run.comments
      .filter(({ subject }) => labelOf(subject) === task.id)
      .map((comment) => {
        const index = submissions.findLastIndex(({ tree }) => tree === comment.subject.tree);
        return { ...comment, iteration: Math.max(1, index + 1) };
      }),
    proofRuns: run.proofRuns.flatMap((proof) => {
      const iteration = numbers.get(proof.submission ?? '');
      return iteration ? { ...proof, iteration } : [];
    }),
  };
}

/** A review belongs with its candidate. Any other turn belongs to the iteration whose gate was the next to decide. */
function numberedTurns(
  { steps, partGates }: RunState,
  task: TaskRecord,
  numbers: Map<string, number>,
): Turn[] {
  const begins = new Map(numbers);
  for (const [key, number] of numbers) {
    const gate = partGates.get(key);
    if (gate) begins.set(gate.key, number + 1);
  }
  const keys = new Set(task.turns.map(({ key }) => key));
  const finishedIn = new Map<string, number>();
  let current = 1;
  for (const key of steps.keys()) {
    current = begins.get(key) ?? current;
    if (keys.has(key)) finishedIn.set(key, current);
  }
  return task.turns.map((turn) => ({
    ...turn,
    iteration: numbers.get(turn.submission ?? '') ?? finishedIn.get(turn.key) ?? current,
    submission: null,
  }));
}

function iterationOf(run: RunState, task: TaskRecord, number: number, work?: Submission): IterationRecord {
  const key = work?.key ?? '';
  return {
    number,
    label: null,
    loop: null,
    pipeline: null,
    candidateKey: key,
    candidate: work ?? null,
    candidates: work ? [{ key, candidate: work }] : [],
    // With a subject, the ledger would close its books at a gate that passed. A task may still come back from its merge.
    subject: null,
    reviews: new Map(reviewsOfPart({ ...run, turns: task.turns }, key)),
    secondOpinions: [],
    isConvened: false,
    escalated: null,
    gate: run.partGates.get(key) ?? null,
    restorePoint: null,
    timesOutdated: 0,
    abandoned: false,
  };
}
