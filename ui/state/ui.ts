import { createStore, useStore } from 'zustand';
import type { Size } from '../../src/host/screen.ts';
import type { Keymap } from '../keymap.ts';
import { type Look, look } from '../style/appearance.ts';
import type { Field } from '../terminal/field.ts';
import type { Dialog } from './dialog-kinds.ts';

/** What the attached terminal is looking at. The run itself is in the fold, and pane output in the emulators. */
export interface UiState {
  size: Size;
  keymap: Keymap;
  look: Look;
  focus: string;
  /** The operator chose the pane, so the focus does not follow the work. */
  pinned: boolean;
  zoomed: boolean;
  typing: boolean;
  /** The first line shown of the pane in focus. Null follows its output. */
  topLine: number | null;
  selection: Selection | null;
  search: Search | null;
  /** The id of the view that is shown in place of the panes, and its first row on screen. */
  view: string | null;
  scroll: number;
  /** The view to which Escape leads. */
  origin: Pick<UiState, 'view' | 'scroll' | 'origin'> | null;
  /** The task of a queue that the screen shows in place of the whole run. */
  task: OpenTask | null;
  dialog: Dialog | null;
  /** What was last typed into a dialog that has closed. */
  lastText: string;
  toast: { text: string; isRefusal: boolean } | null;
  /** Something came up by itself a moment ago, and keys may still be meant for what was there before. */
  deaf: boolean;
  /** The paths that have changed since the run passed. */
  stale: string[];
  slices: Record<symbol, object>;
}

export interface OpenTask {
  id: string;
  /** Where the operator was before, and so where Escape leads. */
  from: Pick<UiState, 'view' | 'scroll'>;
  /** It was opened for one view, and closes with that. */
  isForView: boolean;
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

/** A process draws for one terminal at a time, so there is one store. `resetUi` fills it when a terminal attaches. */
const store = createStore<UiState>(() => ({}) as UiState);

/** Reads a part of the state, and renders again when that part changes. */
export function useUi<Part>(select: (ui: UiState) => Part): Part {
  return useStore(store, select);
}

export const getUi = store.getState;
export const onUiChange = store.subscribe;

export function setUi(changes: Partial<UiState>): void {
  store.setState(changes);
}

export function resetUi(start: Pick<UiState, 'size' | 'keymap' | 'focus'>): void {
  setUi({
    ...start,
    look: look(),
    pinned: false,
    zoomed: false,
    typing: false,
    topLine: null,
    selection: null,
    search: null,
    view: null,
    scroll: 0,
    origin: null,
    task: null,
    dialog: null,
    lastText: '',
    toast: null,
    deaf: false,
    stale: [],
    slices: {},
  });
}

export interface UiSlice<State> {
  use(): State;
  get(): State;
  set(changes: Partial<State>): void;
}

/** State of a view's own, which its components and its actions share. It lasts until the terminal leaves. */
export function uiSlice<State extends object>(initial: State): UiSlice<State> {
  const key = Symbol();
  const select = ({ slices }: UiState): State => (slices[key] as State | undefined) ?? initial;
  return {
    use: () => useUi(select),
    get: () => select(getUi()),
    set: (changes) => setUi({ slices: { ...getUi().slices, [key]: { ...select(getUi()), ...changes } } }),
  };
}
