import type { EventBody } from '../events.ts';
import type { Pass } from '../pass.ts';
import type { Answer, Question } from '../questions.ts';
import type { RunState } from '../state.ts';
import { noteFiles } from './operator-edits.ts';

/** A step whose result is the operator's answer. */
export async function ask(pass: Pass, question: Question): Promise<Answer> {
  for (;;) {
    const answered = pass.finished<Answer>(question.key);
    if (answered) return answered.result;
    await raise(pass, question);
  }
}

/** Puts a question in the inbox, unless it is there, and waits until it is answered or withdrawn. */
export async function raise(pass: Pass, question: Question): Promise<void> {
  if (!isOpen(pass.state, question.key)) await noteFiles(pass);
  if (!isOpen(pass.state, question.key)) pass.record(questionAsked(pass.state, question));
  await pass.until((state) => !isOpen(state, question.key));
}

export function isOpen(state: RunState, key: string): boolean {
  return state.questions.some((question) => question.key === key);
}

export function questionAsked(state: RunState, question: Question): EventBody {
  return { type: 'question.asked', id: `q${state.questionsAsked + 1}`, ...question };
}
