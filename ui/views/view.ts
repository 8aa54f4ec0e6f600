import type { ComponentType } from 'react';
import type { RunState } from '../../src/engine/state/state.ts';
import type { Behaviour } from '../actions/behaviour.ts';
import type { Hint } from '../style/hints.ts';

/** A screen that is shown in place of the panes. `index.ts` lists them all. */
export interface View {
  /** It also names the action that opens and closes the view, in the user's `[keys]`. */
  id: string;
  key: string;
  title: string;
  /** The line of its key in the help and the docs, and the heading that it stands under: `Look` by default. */
  help: string;
  group?: string;
  /** Every new view sets this, so that a config which has given its key to another action keeps working. */
  givesWay?: boolean;
  Component: ComponentType;
  /** In a queue it is about one task, which its key opens first. It then reads that task as the run. */
  showsOneTask?: boolean;
  /** What the keys do while it is open: shared actions that it takes over, and its own. */
  actions?: Record<string, ViewAction>;

  /** Why it cannot be opened now. The footer offers it only when there is no reason. */
  disabled?(run: RunState): string | null | false;
  /** What its key does, where that is more than `showView(id)`. */
  open?(run: RunState): void;
  /** Whether what it shows is gone, as when a replay has gone back. It is closed then. */
  isGone?(run: RunState): boolean;
  /** How the footer offers it beside the panes. By default, by its title and with rank 5. */
  offer?(run: RunState): { label: string; rank: number } | null;
  /** The footer while it is open. By default: scroll, search and copy. */
  hints?(run: RunState): Offer[];
  /** The task for which such a view is opened from this one. By default, the open one or that of the pane in focus. */
  taskAtCursor?(run: RunState): string | null;
  /** For keys that cannot be rebound. It is asked first, and returns whether it took the key. */
  onKey?(run: RunState, key: string): boolean;
}

export interface ViewAction extends Behaviour {
  /** An action of the view's own has a default key, and a line for the help. */
  key?: string;
  help?: string;
  /** While this is false, the shared action of that name applies. */
  when?(run: RunState): boolean;
}

/**
 * A hint in the footer, by the name of its action. Two actions share one, as in `←→ iteration`. Higher ranks stay
 * longer on a narrow screen, and an action that is disabled is left out. A fixed key is given as a `Hint`.
 */
export type Offer = [action: string | [string, string], label: string, rank: number] | Hint | false;
