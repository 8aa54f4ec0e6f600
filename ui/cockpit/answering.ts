import type { Choice, OpenQuestion } from '../../src/engine/questions.ts';
import { availableAgents } from '../../src/host/roster.ts';
import { type MenuItem, menu, prompt } from '../dialogs/dialog.ts';
import type { Cockpit } from './cockpit.ts';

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

/** Asks for an agent and then a model, and hands on `AGENT[:MODEL]`. */
export function chooseAgent(cockpit: Cockpit, title: string, use: (agent: string) => void): void {
  const askModel = (agent: string): void => {
    const submit = (model: string): void => use(model ? `${agent}:${model}` : agent);
    cockpit.set({
      dialog: prompt(title, `Which model of ${agent}? Empty means its default.`, submit, {
        mayBeEmpty: true,
      }),
    });
  };
  const items = availableAgents(cockpit.state.plan).map((agent) => ({
    label: agent,
    choose: () => askModel(agent),
  }));
  cockpit.set({ dialog: menu(title, items, 'Which agent?') });
}
