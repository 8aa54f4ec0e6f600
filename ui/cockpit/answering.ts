import type { Choice, OpenQuestion } from '../../src/engine/questions.ts';
import { type MenuItem, prompt } from '../dialogs/dialog.ts';
import type { Cockpit } from './cockpit.ts';
import { chooseAgent } from './menus.ts';

const INTROS = {
  text: 'In your own words:',
  amount: 'The new budget, in dollars:',
  duration: 'The new limit, such as 90m or 8h:',
};

/** A question's choices as a menu. Those that need more ask for it first. */
export function answerItems(cockpit: Cockpit, question: OpenQuestion): MenuItem[] {
  return question.choices.map((choice) => ({
    label: choice.label,
    choose: () => answer(cockpit, question, choice),
  }));
}

function answer(cockpit: Cockpit, question: OpenQuestion, { id, label, needs }: Choice): void {
  const send = (text?: string): unknown =>
    cockpit.send({ name: 'answer', question: question.id, choice: id, text });
  if (needs === undefined) send();
  else if (needs === 'agent') chooseAgent(cockpit, label, send);
  else cockpit.set({ dialog: prompt(label, INTROS[needs], send) });
}
