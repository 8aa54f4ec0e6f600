import type { Pass } from '../pass.ts';
import { abandonedKey, seatOf } from '../queries.ts';
import { raise } from './ask.ts';
import { type Assignment, attempt } from './attempt.ts';
import { clearance } from './clearance.ts';
import { failureQuestion, isForProtocol, nextMove } from './setbacks.ts';

const CLOCK_CHECK_MS = 500;

/** Tries until there is a result. Each round reads the state afresh, so a resume picks up where it was. */
export async function takeTurn<Result>(pass: Pass, assignment: Assignment): Promise<Result> {
  const { state } = pass;
  const { key, role, whenFailed } = assignment;
  for (;;) {
    const finished = pass.finished<Result>(key);
    if (finished) return finished.result;
    if (pass.finished(abandonedKey(key))) return null as Result;

    const setbacks = state.setbacks.get(key) ?? [];
    const [fallback] = seatOf(state, role).fallback;
    const move = nextMove(setbacks);
    const lastFailure = setbacks.at(-1)?.failure?.kind;
    if (fallback && (lastFailure === 'rate-limit' || lastFailure === 'quota')) {
      pass.record({ type: 'role.fell-back', role, ...fallback });
    } else if (whenFailed === 'hand-back' && isForProtocol(setbacks)) {
      pass.record({ type: 'step.finished', key: abandonedKey(key), result: setbacks.at(-1)?.failure });
    } else if (move.kind === 'ask' && whenFailed === 'skip') {
      pass.record({ type: 'step.finished', key, result: null });
    } else if (move.kind === 'ask') {
      await raise(pass, failureQuestion(move.turn, whenFailed === 'offer-to-skip'));
    } else {
      if (move.kind === 'wait' && move.until > Date.now()) {
        pass.record({ type: 'role.waiting', role, until: new Date(move.until).toISOString() });
        await waitOut(pass, key, move.until);
      }
      await clearance(pass, assignment.unit);
      await pass.effect(() => attempt(pass, assignment));
    }
  }
}

/** Waits for a rate limit to lift, or for the operator to retry or reassign the role. */
async function waitOut(pass: Pass, key: string, until: number): Promise<void> {
  const lifted = new AbortController();
  // By the clock and not by one long timer, which would stand still while the machine sleeps.
  const ticker = setInterval(() => Date.now() >= until && lifted.abort(), CLOCK_CHECK_MS);
  try {
    await pass.log.until((state) => !state.setbacks.has(key), AbortSignal.any([pass.signal, lifted.signal]));
  } catch {
    pass.signal.throwIfAborted();
  } finally {
    clearInterval(ticker);
  }
}
