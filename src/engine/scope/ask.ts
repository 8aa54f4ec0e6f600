import type { EventBody } from '../journal/events.ts';
import type { Answer, Question } from '../questions.ts';
import type { RunState } from '../state/state.ts';
import { taskAt } from '../state/tasks.ts';
import type { Execution } from './execution.ts';
import { noteFiles } from './operator-edits.ts';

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
  // Another branch of a task that has been given up may still come to a question.
  if (taskAt(execution.state, question.key)?.ended) await execution.until(() => false);
  if (!isOpen(execution.state, question.key)) await noteFiles(execution);
  if (!isOpen(execution.state, question.key)) execution.record(questionAsked(execution.state, question));
  await execution.until((state) => !isOpen(state, question.key));
}

export function isOpen(state: RunState, key: string): boolean {
  return state.questions.some((question) => question.key === key);
}

export function questionAsked(state: RunState, question: Question): EventBody {
  const task = taskAt(state, question.key);
  const text = task ? `Task ${task.id}: ${question.text}` : question.text;
  return { type: 'question.asked', id: `q${state.questionsAsked + 1}`, ...question, text };
}
