import { leaveTask, showView } from '../state/navigation.ts';
import { getWholeRun } from '../state/run.ts';
import { getUi, uiSlice } from '../state/ui.ts';

/** The question that the inbox shows, and the answer that is selected. */
export const inboxPlace = uiSlice({ question: '', selected: -1 });

export function showQuestion(question: string, how?: { comesBack: boolean }): void {
  // The stages of one task must not stand above the question of another.
  const task = getWholeRun().questions.find(({ id }) => id === question)?.task;
  const open = getUi().task;
  if (task && open && open.id !== task) leaveTask();
  inboxPlace.set({ question, selected: -1 });
  showView('inbox', how);
}
