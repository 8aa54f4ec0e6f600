import { getUi, setUi, type UiState } from './ui.ts';

const SHORTEST_MS = 5000;
const READING_MS_PER_CHARACTER = 60;

/** Shows a sentence above the footer, until the next key or for a few seconds. */
export function say(text: string): void {
  show({ text, isRefusal: false });
}

export function refuse(text: string): void {
  show({ text, isRefusal: true });
}

function show(toast: NonNullable<UiState['toast']>): void {
  const ms = Math.max(SHORTEST_MS, Math.min(toast.text.length, 500) * READING_MS_PER_CHARACTER);
  setUi({ toast });
  setTimeout(() => getUi().toast === toast && setUi({ toast: null }), ms).unref();
}
