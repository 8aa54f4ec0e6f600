import { showView } from '../state/navigation.ts';
import { uiSlice } from '../state/ui.ts';

/** The question that the inbox shows, and the answer that is selected. */
export const inboxPlace = uiSlice({ question: '', selected: -1 });

export function showQuestion(question: string, how?: { comesBack: boolean }): void {
  inboxPlace.set({ question, selected: -1 });
  showView('inbox', how);
}
