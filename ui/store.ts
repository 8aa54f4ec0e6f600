import { createStore, type StoreApi } from 'zustand';
import type { Vitals } from '../src/engine/status.ts';
import type { Size } from '../src/host/screen.ts';
import type { Dialog } from './dialogs/dialog.ts';

/** What one attached terminal is looking at. The run itself is in the fold, and pane output in the emulators. */
export interface UiState {
  size: Size;
  /** Replaced on every event and tick, which is what has the screen drawn again. */
  vitals: Vitals;
  focus: string;
  /** The operator chose the pane, so the focus does not follow the work. */
  pinned: boolean;
  zoomed: boolean;
  typing: boolean;
  /** The first line shown of the pane in focus. Null follows its output. */
  topLine: number | null;
  view: View | null;
  dialog: Dialog | null;
  toast: { text: string; isRefusal: boolean } | null;
  /** Something opened by itself a moment ago, and keys may still be meant for what was there before. */
  deaf: boolean;
}

/** What is shown in place of the panes. */
export type View = { scroll: number } & (
  | { kind: 'help' | 'reports' }
  | { kind: 'verdicts'; iteration: number }
  | { kind: 'diff'; iteration: number /** Null while git is at work. */; lines: string[] | null }
  | { kind: 'inbox'; question: string; selected: number }
);

export type UiStore = StoreApi<UiState>;

export function createUiStore(size: Size, vitals: Vitals, focus: string): UiStore {
  return createStore<UiState>(() => ({
    size,
    vitals,
    focus,
    pinned: false,
    zoomed: false,
    typing: false,
    topLine: null,
    view: null,
    dialog: null,
    toast: null,
    deaf: false,
  }));
}
