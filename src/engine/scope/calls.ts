import { noteCallStack, ProtocolError } from '../protocol-error.ts';
import type { Play } from './scope.ts';

/**
 * Runs one call of the protocol's. Once the execution is over, the call never returns, so that no `catch` in the
 * protocol can carry on from there.
 */
export function track<Result>({ execution, pending }: Play, method: () => Promise<Result>): Promise<Result> {
  const call = new Error();
  const run = async (): Promise<Result> => {
    pending.add(call);
    try {
      execution.signal.throwIfAborted();
      return await method();
    } catch (error) {
      if (execution.signal.aborted) return new Promise(() => {});
      noteCallStack(error, call);
      throw error;
    } finally {
      pending.delete(call);
    }
  };
  const watched = new Watched<Result>((resolve, reject) => {
    run().then(resolve, (error: unknown) => {
      reject(error);
      setImmediate(() => watched.isAwaited || execution.fail(error));
    });
  });
  // Node would end the process over a rejection that nobody awaits, and the run should have a fault in its place.
  Promise.prototype.then.call(watched, undefined, () => {});
  return watched;
}

export function requireNothingPending({ pending }: Play): void {
  const [call] = pending;
  if (!call) return;
  const error = new ProtocolError(
    'play() returned while this call was still at work. Put "await" before it.',
  );
  error.stack = call.stack;
  throw error;
}

/** A promise that knows whether the protocol has awaited it. */
class Watched<Result> extends Promise<Result> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  isAwaited = false;

  // biome-ignore lint/suspicious/noThenProperty: `await` calls it.
  override then<Fulfilled = Result, Rejected = never>(
    ...handlers: [
      (((value: Result) => Fulfilled | PromiseLike<Fulfilled>) | null)?,
      (((reason: unknown) => Rejected | PromiseLike<Rejected>) | null)?,
    ]
  ): Promise<Fulfilled | Rejected> {
    this.isAwaited = true;
    return super.then(...handlers);
  }
}
