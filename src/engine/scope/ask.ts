import type { EventBody } from '../journal/events.ts';
import { type Answer, CHOICES, type Choice, type Question } from '../questions.ts';
import type { RunState } from '../state/state.ts';
import { taskAt } from '../state/tasks.ts';
import type { Execution } from './execution.ts';
import { noteFiles } from './operator-edits.ts';

/** Questions that giving a task up would not settle: about a command in mid-turn, and about the branch. */
const NOT_OF_THE_TASK = ['command', 'commit'];

/** A step whose result is the operator's answer. */
export async function ask(execution: Execution, question: Question): Promise<Answer> {
  if (!execution.finished(question.key)) await execution.catchUp();
  for (;;) {
    const answered = execution.finished<Answer>(question.key);
    if (answered) return answered.result;
    await raise(execution, question);
  }
}

/** Puts a question in the inbox, unless it is there, and waits until it is answered or withdrawn. */
export async function raise(execution: Execution, question: Question): Promise<void> {
  const { state } = execution;
  const task = taskAt(state, question.key);
  // Nothing goes on in a task that has been given up, whichever of its branches comes to a question.
  const isOver = (): boolean => Boolean(task?.ended || task?.givenUpAt);
  if (!isOpen(state, question.key)) await noteFiles(execution);
  if (!isOpen(state, question.key) && !isOver()) execution.record(questionAsked(state, question));
  await execution.until(() => !isOpen(state, question.key) && !isOver());
}

export function isOpen(state: RunState, key: string): boolean {
  return state.questions.some((question) => question.key === key);
}

export function questionAsked(state: RunState, question: Question): EventBody {
  const task = taskAt(state, question.key);
  const asked = { type: 'question.asked', id: `q${state.questionsAsked + 1}`, ...question } as const;
  if (!task) return asked;
  const { kind, text, choices } = question;
  const isStop = ({ id }: Choice): boolean => id === CHOICES.stop.id;
  const giveUp = NOT_OF_THE_TASK.includes(kind) ? [] : [CHOICES.giveUp];
  const offered = [...choices.filter((choice) => !isStop(choice)), ...giveUp, ...choices.filter(isStop)];
  return { ...asked, text: `Task ${task.id}: ${text}`, choices: offered };
}
