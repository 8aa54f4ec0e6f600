import { currentIteration } from '../../src/engine/state/queries.ts';
import type { RunState, Turn } from '../../src/engine/state/state.ts';
import type { Submission } from '../../src/engine/vocabulary.ts';

/** An author who tries the task in a fork of its own, beside others. */
export interface Rival {
  label: string;
  /** Its author's latest turn. */
  turn: Turn | undefined;
  /** Undefined until it has been checked. */
  work: Submission | undefined;
}

/** Those among which the run has picked, or else those at work now. A queue and a protocol's own board have none before a pick. */
export function rivalsOf(run: RunState): Rival[] {
  const { pick, plan, turns, forkWork, submissions } = run;
  if (!pick && (plan.tasks || plan.board === 'own')) return [];
  const iteration = pick?.iteration ?? run.iteration;
  const authors = turns.filter((turn) => turn.worktree && !turn.inCopy && turn.iteration === iteration);
  const byFork = new Map(authors.map((turn) => [turn.worktree, turn]));
  if (pick) {
    return pick.among
      .flatMap((key) => submissions.get(key) ?? [])
      .map((work) => ({ label: work.label, turn: byFork.get(work.worktree?.name ?? null), work }));
  }
  return [...byFork]
    .map(([fork, turn]): Rival => {
      const work = forkWork.get(fork ?? '')?.at(-1);
      // A fork's seat is named `ROLE-LABEL`.
      const like = run.seats.find(({ role }) => role === turn.role)?.like;
      return { label: work?.label ?? turn.role.replace(`${like}-`, ''), turn, work };
    })
    .sort((one, other) => one.label.localeCompare(other.label));
}

/** Whether the iteration at work is one of rivals, with no candidate of its own. */
export function isContest(run: RunState): boolean {
  if (run.pick) return run.pick.iteration === run.iteration && !currentIteration(run)?.candidate;
  return !currentIteration(run)?.candidate && rivalsOf(run).length > 0;
}
