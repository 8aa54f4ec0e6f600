import type { Choice, OpenQuestion } from '../../../src/engine/questions.ts';
import type { RunState } from '../../../src/engine/state/state.ts';
import { chooseAgent } from '../../actions/choose-agent.ts';
import { send } from '../../state/commands.ts';
import { openPrompt } from '../../state/dialog.ts';

const INTROS = {
  text: 'In your own words:',
  amount: 'The new budget, in dollars:',
  duration: 'The new limit, such as 90m or 8h:',
};

/** Gives an answer. One that needs more asks for that first. */
export function answer(question: OpenQuestion, { id, label: title, needs }: Choice): void {
  const submit = (text?: string): unknown =>
    send({ name: 'answer', question: question.id, choice: id, text });
  const whyNot = ({ questions }: RunState): string | null =>
    questions.some((each) => each.id === question.id) ? null : 'That question no longer waits.';
  if (needs === undefined) submit();
  else if (needs === 'agent') chooseAgent((run) => whyNot(run) ?? { title }, submit);
  else openPrompt((run) => whyNot(run) ?? { title, intro: INTROS[needs], submit });
}
