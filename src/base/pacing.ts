import { setImmediate } from 'node:timers/promises';

/** A long computation, which yields wherever it may be paused. */
export type Steps<Result> = Generator<void, Result, void>;

const LONGEST_STRETCH_MS = 10;

/** Gives the event loop regular turns, since the process that scans a change also relays every pane. */
export async function runPaced<Result>(steps: Steps<Result>): Promise<Result> {
  let resumed = performance.now();
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (performance.now() - resumed < LONGEST_STRETCH_MS) continue;
    await setImmediate();
    resumed = performance.now();
  }
}

export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
  }
}

/** Like `map`, with a pause after each item. */
export function* mapInSteps<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(convert(item));
    yield;
  }
  return results;
}
