import { ProtocolError } from '../protocol-error.ts';
import type { DecidedGate } from '../state/state.ts';
import type { Label } from '../vocabulary.ts';
import { DEFAULT_MOST_ROUNDS, type OpenIteration, OutOfRounds } from './iterations.ts';
import { innerScope, nextKey, type Scope } from './scope.ts';

/** The reasons of a gate that the operator failed at a guard. */
const SENT_BACK = ['tampering', 'undelivered', 'outvoted_finding', 'unread_note', 'no_change'];

/** Starts a loop, and returns the function that begins its next round. That gives null at the cap. */
export function startLoop(
  scope: Scope,
  asked: number | undefined,
  labelOf?: (position: number) => Label,
): () => Promise<Scope | null> {
  if (asked !== undefined && !(Number.isInteger(asked) && asked > 0)) {
    throw new ProtocolError(`rounds() takes a whole number from 1, and was given ${asked}.`);
  }
  const { execution, iterations } = scope.play;
  const loop = nextKey(scope, 'rounds');
  const most = scope.maxRounds ?? asked ?? DEFAULT_MOST_ROUNDS;
  const isPlanned = execution.state.plan.caps.maxIterations !== null;
  let last: Scope | null = null;
  let position = 0;

  return async () => {
    position += 1;
    const isOver = position > most && !(scope.fork?.task && wasSentBack(scope.fork.gates.at(-1)?.gate));
    if (scope.fork)
      return isOver ? null : innerScope(scope, 'round', { label: scope.label, maxRounds: null });
    if (!scope.isOutermost && position > most && !wasSentBack(last?.iteration?.gate)) return null;
    if (scope.isOutermost && position === 1 && !isPlanned) {
      await iterations.setCap(loop, most - Number(iterations.isAdoptable));
    }
    if (!(await iterations.mayBegin(loop, scope.isOutermost || isPlanned))) return null;
    last = enter(scope, await iterations.begin(loop, labelOf?.(position) ?? null));
    return last;
  };
}

/** One round, outside any loop of the engine's. */
export async function beginRound(scope: Scope, label: Label): Promise<Scope> {
  if (scope.fork) return innerScope(scope, 'round', { label: scope.label, maxRounds: null });
  const { execution, iterations } = scope.play;
  const isCapped = execution.state.plan.caps.maxIterations !== null;
  if (isCapped && !(await iterations.mayBegin('single', true))) throw new OutOfRounds();
  return enter(scope, await iterations.begin('single', label));
}

/** The iteration in which a scope's turn or candidate takes place. */
export async function iterationOf(scope: Scope, work: 'turn' | 'candidate'): Promise<OpenIteration> {
  return scope.iteration ?? scope.play.iterations.forLooseWork(work);
}

/** What the outer scope does next comes after this round. If the operator grants more rounds, it is done again after those. */
function enter(outer: Scope, iteration: OpenIteration): Scope {
  outer.path = `${outer.path.replace(/@\d+$/, '')}@${outer.play.iterations.position}`;
  return {
    ...outer,
    path: String(iteration.number),
    iteration,
    maxRounds: null,
    isOutermost: false,
    secondOpinions: 0,
  };
}

/** Work that the operator sends back needs a round to arrive in. */
function wasSentBack(gate: DecidedGate | null | undefined): boolean {
  return gate?.passed === false && (gate.override !== null || SENT_BACK.includes(gate.decision.reason ?? ''));
}
