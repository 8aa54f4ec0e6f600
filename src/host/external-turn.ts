import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunningTurn, TurnOutcome } from '../../runners/contract.ts';
import { NO_FACTS } from '../../runners/reading/reader.ts';
import { errorMessage } from '../base/errors.ts';
import type { TurnJob } from '../engine/ports.ts';
import type { Service } from '../engine/service.ts';

/** A turn that a client takes. There is no process to watch or to stop, and so no deadline. */
export function startExternalTurn(service: Service | null, job: TurnJob, folder: string): RunningTurn {
  const startedAt = performance.now();
  const elapsedMs = (): number => Math.round(performance.now() - startedAt);
  const interruption = new AbortController();
  mkdirSync(folder, { recursive: true });

  const outcome = new Promise<TurnOutcome>((resolve) => {
    const fail = (kind: 'interrupted' | 'not-started', message: string): void =>
      resolve({
        ...NO_FACTS,
        elapsedMs: elapsedMs(),
        result: null,
        failure: { kind, message, lastLines: [] },
      });
    interruption.signal.addEventListener('abort', () => fail('interrupted', 'The turn was ended.'));
    if (!service?.play) {
      fail('not-started', 'This run takes no external client. Give the role to another agent.');
      return;
    }
    service
      .play({ ...job, signal: interruption.signal })
      .then((result) => {
        writeFileSync(join(folder, 'result'), result);
        resolve({ ...NO_FACTS, elapsedMs: elapsedMs(), result, failure: null });
      })
      .catch((error: unknown) => fail('not-started', errorMessage(error)));
  });
  return {
    pid: null,
    outcome,
    heartbeat: () => ({ state: 'working', silentMs: elapsedMs(), elapsedMs: elapsedMs() }),
    freeze() {},
    thaw() {},
    interrupt: () => interruption.abort(),
  };
}
