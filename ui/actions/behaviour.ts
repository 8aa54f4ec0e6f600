import type { RunState } from '../../src/engine/state/state.ts';

/** What an action does. */
export interface Behaviour {
  press(run: RunState, key: string): unknown;
  /** Why the key does nothing now. */
  disabled?(run: RunState): string | null | false;
}
