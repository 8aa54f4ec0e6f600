import { createStore, type StoreApi } from 'zustand';
import type { TurnPart } from '../src/host/replay/archive.ts';
import type { Size } from '../src/host/screen.ts';
import type { Dialog } from './dialogs/dialog.ts';
import type { Field } from './dialogs/field.ts';
import type { DiffDocument } from './diff/document.ts';

/** What one attached terminal is looking at. The run itself is in the fold, and pane output in the emulators. */
export interface UiState {
  size: Size;
  focus: string;
  /** The operator chose the pane, so the focus does not follow the work. */
  pinned: boolean;
  zoomed: boolean;
  typing: boolean;
  /** The first line shown of the pane in focus. Null follows its output. */
  topLine: number | null;
  selection: Selection | null;
  search: Search | null;
  view: View | null;
  dialog: Dialog | null;
  toast: { text: string; isRefusal: boolean } | null;
  /** Something opened by itself a moment ago, and keys may still be meant for what was there before. */
  deaf: boolean;
  /** The paths that have changed since the run passed. */
  stale: string[];
}

/** A cell of a pane. Its line keeps its number as the pane scrolls. */
export interface Spot {
  line: number;
  column: number;
}

/** Text of the pane in focus. Keys choose whole lines, and the mouse cells. */
export interface Selection {
  anchor: Spot | null;
  cursor: Spot;
  byLine: boolean;
}

export interface Search {
  query: string;
  /** Set while the query is being typed. */
  field: Field | null;
  /** The row of a view on which the last match was. */
  row: number | null;
}

/** What is shown in place of the panes. */
export type View = InspectorView | DiffView | InboxView | { kind: 'help' | 'reports'; scroll: number };

/** An iteration as a whole, or one of its turns. */
export interface Entry {
  iteration: number;
  turn: number | null;
}

export interface InspectorView extends Entry {
  kind: 'verdicts';
  scroll: number;
  part: 'reasoning' | TurnPart;
  /** Its place among the turn's findings. */
  finding: number;
  /** What it is compared with. */
  beside: Entry | null;
}

export interface DiffView {
  kind: 'diff';
  scroll: number;
  iteration: number;
  /** Shown in place of the iteration's candidate. */
  submission: string | null;
  /** The iteration that it is compared with, in place of its base. */
  against: number | null;
  /** A sentence while there is none. */
  document: DiffDocument | string;
  /** A line of the document. */
  cursor: number;
  /** Where Escape leads. */
  origin: InspectorView | null;
}

export interface InboxView {
  kind: 'inbox';
  scroll: number;
  question: string;
  selected: number;
}

export type UiStore = StoreApi<UiState>;

export function createUiStore(size: Size, focus: string): UiStore {
  return createStore<UiState>(() => ({
    size,
    focus,
    pinned: false,
    zoomed: false,
    typing: false,
    topLine: null,
    selection: null,
    search: null,
    view: null,
    dialog: null,
    toast: null,
    deaf: false,
    stale: [],
  }));
}
