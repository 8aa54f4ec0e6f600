import type { RunState, Turn } from '../../src/engine/state/state.ts';
import type { RecordedFinding } from '../../src/engine/vocabulary.ts';
import { shownIteration } from '../screens/scores.ts';
import { turnOf, turnsIn } from '../screens/views/inspector.ts';
import type { DiffView, Entry, InspectorView, View } from '../store.ts';

/** The inspector at a turn, with its first blocking finding chosen. */
export function inspecting(state: RunState, entry: Entry): InspectorView {
  const findings = turnOf(state, entry)?.review?.findings ?? [];
  const finding = Math.max(
    0,
    findings.findIndex(({ blocking, id }) => blocking && !state.waivers.has(id)),
  );
  return {
    kind: 'verdicts',
    iteration: entry.iteration,
    turn: entry.turn,
    part: 'reasoning',
    finding,
    beside: null,
    scroll: 0,
  };
}

/** What is most worth reading: the role that the operator chose, else the judge who objects, else the whole. */
export function entryOfInterest(state: RunState, chosenRole: string | null): Entry {
  const iteration = shownIteration(state)?.number ?? 0;
  const chosen =
    chosenRole === null
      ? undefined
      : (lastTurnIn(state, iteration, chosenRole) ?? state.lastTurns.get(chosenRole));
  const turn = chosen ?? objectorIn(state, iteration);
  return { iteration: turn?.iteration ?? iteration, turn: turn?.number ?? null };
}

export function objectorIn(state: RunState, iteration: number): Turn | undefined {
  const reviews = [...(state.iterations[iteration - 1]?.reviews.values() ?? [])];
  const objectors = turnsIn(state, iteration).filter(
    ({ review }) => review?.vote === 'fail' && reviews.includes(review),
  );
  return objectors.sort((first, second) => (first.review?.score ?? 0) - (second.review?.score ?? 0))[0];
}

/** Its review, if it gave one: a position or a retirement may follow that. */
export function lastTurnIn(state: RunState, iteration: number, role: string): Turn | undefined {
  const turns = state.turns.filter((turn) => turn.iteration === iteration && turn.role === role);
  return turns.findLast(({ review, state: standing }) => review || standing === 'running') ?? turns.at(-1);
}

/** The same role in another iteration, or that iteration as a whole. */
export function counterpart(state: RunState, entry: Entry, iteration: number): Entry {
  const role = turnOf(state, entry)?.role;
  return { iteration, turn: (role && lastTurnIn(state, iteration, role)?.number) || null };
}

export function chosenFinding(state: RunState, view: View | null): RecordedFinding | undefined {
  if (view?.kind === 'diff') return raisedAtCursor(view)?.finding;
  if (view?.kind !== 'verdicts' || view.part !== 'reasoning' || view.beside) return undefined;
  return turnOf(state, view)?.review?.findings[view.finding];
}

/** The finding under the cursor, or the first that cites the line under it. */
export function raisedAtCursor({
  document,
  cursor,
}: DiffView): { role: string; finding: RecordedFinding } | undefined {
  if (typeof document === 'string') return undefined;
  const [line, next] = [document.lines[cursor], document.lines[cursor + 1]];
  if (line?.kind === 'finding') return line;
  return next?.kind === 'finding' ? next : undefined;
}
