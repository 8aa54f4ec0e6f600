import type { Pass } from '../pass.ts';

/** Does something to the world, or reads it, once. The result must be plain JSON. */
export async function step<Result>(
  pass: Pass,
  key: string,
  work: () => Promise<Result> | Result,
): Promise<Result> {
  const finished = pass.finished<Result>(key);
  if (finished) return finished.result;
  return pass.effect(async () => {
    const result = await work();
    pass.record({ type: 'step.finished', key, result: result ?? null });
    return result;
  });
}
