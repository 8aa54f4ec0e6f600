import type { RunState } from '../../../src/engine/state/state.ts';
import { keyLabel, pairLabel } from '../../keymap.ts';
import { inboxPlace, showQuestion } from '../../places/show-question.ts';
import { movedSelection } from '../../state/dialog.ts';
import { getUi } from '../../state/ui.ts';
import type { View } from '../view.ts';
import { answer } from './answer.ts';
import { keyedChoices } from './choices.ts';
import { Inbox } from './inbox.tsx';

export const inbox: View = {
  id: 'inbox',
  key: 'i',
  title: 'Inbox',
  help: 'Inbox: the questions that wait for you',
  Component: Inbox,
  disabled: ({ questions }) => questions.length === 0 && 'The inbox is empty: nothing waits for you.',
  open: ({ questions }) =>
    showQuestion((questions.find(({ task }) => task === getUi().task?.id) ?? questions[0])?.id ?? ''),
  taskAtCursor: ({ questions }) => questions.find(({ id }) => id === inboxPlace.get().question)?.task ?? null,
  isGone: ({ questions }) => !questions.some(({ id }) => id === inboxPlace.get().question),
  offer: () => ({ label: 'inbox', rank: 8 }),
  hints: ({ questions }) => [
    { key: `${pairLabel(keyLabel('up'), keyLabel('down'))} 1-9`, label: 'select', rank: 10 },
    { key: keyLabel('enter'), label: 'answer', rank: 10 },
    questions.length > 1 && {
      key: pairLabel(keyLabel('left'), keyLabel('right')),
      label: 'other questions',
      rank: 9,
    },
    [['page-up', 'page-down'], 'scroll', 4],
    ['candidates', 'compare', 9],
    ['verdicts', 'verdicts', 5],
    ['diff', 'diff', 3],
  ],
  onKey: pressInInbox,
};

/** The keys that it does not take go to the key map, so the controls work here too. */
function pressInInbox(run: RunState, key: string): boolean {
  const { questions } = run;
  const { question: id, selected } = inboxPlace.get();
  const question = questions.find((each) => each.id === id);
  if (!question) return false;
  const choices = keyedChoices(run, question);
  const step = { left: -1, right: 1 }[key];
  const moved = movedSelection(selected, choices.length, key);
  if (step) showQuestion((questions[questions.indexOf(question) + step] ?? question).id);
  else if (moved !== null) inboxPlace.set({ selected: moved });
  else if (/^\d$/.test(key)) {
    // Elsewhere a digit chooses a pane. Pressed out of habit, it must not accept the work.
    const index = choices.findIndex((choice) => choice.key === key);
    if (index !== -1) inboxPlace.set({ selected: index });
  } else if (key !== 'enter') return false;
  else if (choices[selected]) answer(question, choices[selected]);
  return true;
}
