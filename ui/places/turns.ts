import { currentIteration, liveIterations } from '../../src/engine/state/queries.ts';
import type { IterationRecord, RunState, Turn } from '../../src/engine/state/state.ts';

/** The iteration that is worth showing: while the author works, the one before. */
export function shownIteration(run: RunState): IterationRecord | undefined {
  const current = currentIteration(run);
  return current?.candidate
    ? current
    : (liveIterations(run).findLast(({ candidate }) => candidate) ?? current);
}

/** A jury's turns begin in any order, so those that began together stand in the order of their panes. */
export function turnsIn({ turns, seats }: RunState, iteration: number): Turn[] {
  const own = turns.filter((turn) => turn.iteration === iteration);
  const place = ({ role }: Turn): number => seats.findIndex((seat) => seat.role === role);
  const stageOf = (turn: Turn | undefined): string | undefined => turn && seats[place(turn)]?.stage;
  const stages: Turn[][] = [];
  for (const [index, turn] of own.entries()) {
    if (stageOf(turn) !== stageOf(own[index - 1])) stages.push([]);
    stages.at(-1)?.push(turn);
  }
  return stages.flatMap((stage) => stage.sort((first, second) => place(first) - place(second)));
}

/** The turn of the judge who objects most. */
export function objectorIn(run: RunState, iteration: number): Turn | undefined {
  const reviews = [...(run.iterations[iteration - 1]?.reviews.values() ?? [])];
  const objectors = turnsIn(run, iteration).filter(
    ({ review }) => review?.vote === 'fail' && reviews.includes(review),
  );
  return objectors.sort((first, second) => (first.review?.score ?? 0) - (second.review?.score ?? 0))[0];
}

/** Its review, if it gave one: a position or a retirement may follow that. */
export function lastTurnIn(run: RunState, iteration: number, role: string): Turn | undefined {
  const turns = run.turns.filter((turn) => turn.iteration === iteration && turn.role === role);
  return turns.findLast(({ review, state }) => review || state === 'running') ?? turns.at(-1);
}
