import { raise } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { abandonedKey, seatOf } from '../state/queries.ts';
import type { Assignment } from './assignment.ts';
import { attempt } from './attempt.ts';
import { failureQuestion, isForProtocol, nextMove, sharedRateLimit } from './retry.ts';
import { waitToStart } from './wait-to-start.ts';

const CLOCK_CHECK_MS = 500;

/** Tries until there is a result. Each round reads the state afresh, so a resume picks up where it was. */
export async function takeTurn<Result>(execution: Execution, assignment: Assignment): Promise<Result> {
  const { state } = execution;
  const { key, role, whenFailed } = assignment;
  if (!execution.finished(key) && !execution.finished(abandonedKey(key))) await execution.catchUp();
  for (;;) {
    const finished = execution.finished<Result>(key);
    if (finished) return structuredClone(finished.result);
    if (execution.finished(abandonedKey(key))) return null as Result;

    const setbacks = state.setbacks.get(key) ?? [];
    const [fallback] = seatOf(state, role).fallback;
    const move = nextMove(setbacks);
    const lastFailure = setbacks.at(-1)?.failure?.kind;
    if (fallback && (lastFailure === 'rate-limit' || lastFailure === 'quota')) {
      execution.record({ type: 'role.fell-back', role, ...fallback });
    } else if (whenFailed === 'hand-back' && isForProtocol(setbacks, assignment.job.retriesFirst)) {
      execution.record({ type: 'step.finished', key: abandonedKey(key), result: setbacks.at(-1)?.failure });
    } else if (move.kind === 'ask' && whenFailed === 'skip') {
      execution.record({ type: 'step.finished', key, result: null });
    } else if (move.kind === 'ask') {
      await raise(execution, failureQuestion(move.turn, whenFailed === 'offer-to-skip'));
    } else {
      if (move.kind === 'wait' && move.until > Date.now()) {
        execution.record({ type: 'role.waiting', role, until: new Date(move.until).toISOString() });
        await waitOut(execution, move.until, () => !state.setbacks.has(key));
      }
      do {
        const until = sharedRateLimit(state, role);
        if (until) await waitOut(execution, until, () => sharedRateLimit(state, role) !== until);
        await waitToStart(execution, assignment.unit);
      } while (sharedRateLimit(state, role));
      await execution.effect(() => attempt(execution, assignment));
    }
  }
}

/** Waits for a rate limit to lift, or for the operator to retry or reassign the role. */
async function waitOut(execution: Execution, until: number, isLifted: () => boolean): Promise<void> {
  const lifted = new AbortController();
  // By the clock and not by one long timer, which would stand still while the machine sleeps.
  const ticker = setInterval(() => Date.now() >= until && lifted.abort(), CLOCK_CHECK_MS);
  const wait = (): Promise<void> =>
    execution.log.until(isLifted, AbortSignal.any([execution.signal, lifted.signal]));
  try {
    // It counts as work, or a headless run would leave as soon as one of the other tasks had a question.
    await (execution.state.plan.tasks ? execution.effect(wait) : wait());
  } catch {
    execution.signal.throwIfAborted();
  } finally {
    clearInterval(ticker);
  }
}
