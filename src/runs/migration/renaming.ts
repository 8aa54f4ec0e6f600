import type { RunState } from '../../engine/state/state.ts';

/**
 * How one protocol's steps of version 1 are named now. The function that it returns gets each standing step in the order
 * in which they finished, and then those that wait. It answers with one of these:
 *
 * - the step's new key without its `#2`, `#3`, which is added by counting, as the engine does;
 * - that name together with a new result, where the protocol now reads another shape;
 * - null, for a step that the protocol no longer takes;
 * - undefined, where the key stands. A turn's key then loses the `:name` at its end.
 */
export type Renaming = (
  state: RunState,
) => (step: OldStep) => string | { name: string; result: unknown } | null | undefined;

export interface OldStep {
  key: string;
  /** Undefined for a step that has not finished. */
  result: unknown;
  /** The number of the latest iteration that had begun by then, which is also the path of its round. */
  iteration: number;
  /** The path that the run's own scope had by then: `run` before the first round, then `run@1` and so on. */
  outermost: string;
  /** The new key of another step. */
  newKeyOf(key: string): string;
}
