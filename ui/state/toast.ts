import { getUi, setUi, type UiState } from './ui.ts';

const TOAST_MS = 5000;

/** Shows a sentence above the footer, until the next key or for a few seconds. */
export function say(text: string): void {
  show({ text, isRefusal: false });
}

export function refuse(text: string): void {
  show({ text, isRefusal: true });
}

function show(toast: UiState['toast']): void {
  setUi({ toast });
  setTimeout(() => getUi().toast === toast && setUi({ toast: null }), TOAST_MS).unref();
}
