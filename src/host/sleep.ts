import type { RunLog } from '../engine/journal/run-log.ts';
import { isWorking } from '../engine/state/queries.ts';

const LOOK_MS = 2000;
/** No event loop is this late. The machine slept, or the host was stopped. */
const LONGEST_REAL_GAP_MS = 10_000;

/** Journals each time that the machine sleeps in the middle of work, so that the time limit does not count it. */
export function watchForSleep(log: RunLog): () => void {
  let lookedAt = Date.now();
  const timer = setInterval(() => {
    const gapMs = Date.now() - lookedAt;
    lookedAt += gapMs;
    if (gapMs < LONGEST_REAL_GAP_MS || !isWorking(log.state)) return;
    try {
      log.record({ type: 'host.woke', sleptMs: gapMs });
    } catch {
      // A journal that cannot be written is reported by the next step.
    }
  }, LOOK_MS);
  return () => clearInterval(timer);
}
