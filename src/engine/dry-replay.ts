import { setImmediate as nextTick } from 'node:timers/promises';
import type { Event } from './journal/events.ts';
import { RunLog } from './journal/run-log.ts';
import type { Ports } from './ports.ts';
import { Execution } from './scope/execution.ts';
import { playProtocol } from './scope/open-run.ts';
import type { FinishedStep } from './state/state.ts';

/**
 * Plays a protocol against a journal as a resume would, up to the first thing that it would do anew, and does none
 * of it. Returns the finished steps that the protocol did not come to, by key. Rejects with what the protocol throws.
 */
export async function dryReplay(
  events: Event[],
  protocol: Ports['protocol'],
): Promise<Map<string, FinishedStep>> {
  const log = new RunLog(null, { events, wholeBytes: 0 });
  const execution = new DryExecution(
    log,
    { protocol, workspace: {}, audience: () => 'headless' } as Ports,
    () => {},
  );
  try {
    await Promise.race([playProtocol(execution), nextTick()]);
  } catch (error) {
    // The engine has taken steps back itself, and would start the protocol again.
    if (execution.signal.aborted) return new Map();
    throw error;
  } finally {
    execution.abort();
  }
  const missed = new Set(execution.keys.missed(log.state));
  return new Map([...log.state.steps].filter(([key]) => missed.has(key)));
}

/** Whatever would act on the world never returns. */
class DryExecution extends Execution {
  override catchUp(): Promise<never> {
    return new Promise(() => {});
  }

  override restart(): never {
    this.abort();
    throw this.signal.reason;
  }
}
