import { unstable } from 'enbanc';
import { unfinishedTurn } from '../state.ts';

/** Holds requests until something is true of the run. A request that is given up leaves no listener behind. */
export class Watch {
  readonly #state: unstable.RunState;
  readonly #checks = new Set<() => void>();
  readonly #unsubscribe: () => void;
  #isClosed = false;

  constructor(host: unstable.ServiceHost) {
    this.#state = host.state;
    this.#unsubscribe = host.subscribe(() => this.wake());
  }

  /** False if the signal aborts, the time runs out or the server closes first. */
  until(isMet: () => boolean, signal?: AbortSignal, limitMs?: number): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (met: boolean): void => {
        this.#checks.delete(check);
        signal?.removeEventListener('abort', check);
        clearTimeout(timer);
        resolve(met);
      };
      const check = (): void => {
        if (signal?.aborted) end(false);
        else if (isMet()) end(true);
        else if (this.#isClosed) end(false);
      };
      const timer = limitMs === undefined ? undefined : setTimeout(() => end(false), limitMs);
      this.#checks.add(check);
      signal?.addEventListener('abort', check);
      check();
    });
  }

  /** Waits until the engine has done what lies between two turns: the next has begun, or the operator is needed. */
  untilSettled(signal: AbortSignal, limitMs?: number): Promise<boolean> {
    const state = this.#state;
    const isSettled = (): boolean => {
      const turn = unfinishedTurn(state);
      return (
        (turn?.state === 'running' && !turn.interruption) ||
        unstable.needsPerson(state) ||
        state.outcome !== null
      );
    };
    return this.until(isSettled, signal, limitMs);
  }

  /** Checks the held requests again. Call it after a change that no event tells of. */
  wake(): void {
    for (const check of [...this.#checks]) check();
  }

  close(): void {
    this.#isClosed = true;
    this.#unsubscribe();
    this.wake();
  }
}
