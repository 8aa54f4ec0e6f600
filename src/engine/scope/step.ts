import { asJournalled } from '../protocol-error.ts';
import type { Question } from '../questions.ts';
import { ask } from './ask.ts';
import type { Execution } from './execution.ts';
import { noticeEdits } from './operator-edits.ts';

/** Thrown inside a step that cannot go on without the operator. The step runs again once they have answered. */
export class NeedsAnswer extends Error {
  readonly question: Question;

  constructor(question: Question) {
    super(question.text);
    this.question = question;
  }
}

/** Does something to the world, or reads it, once. It returns what the journal holds, also the first time. */
export async function step<Result>(
  execution: Execution,
  key: string,
  work: () => Promise<Result> | Result,
  what = `The result of ${key}`,
): Promise<Result> {
  for (;;) {
    const finished = execution.finished<Result>(key);
    if (finished) return finished.result;
    // A step that a new host takes up may have asked already, and must not act before the answer.
    const asked = execution.state.questions.find((question) => question.key.startsWith(`${key}/asks/`));
    if (asked) await ask(execution, asked);
    try {
      return await execution.effect(async () => {
        await noticeEdits(execution);
        const result = asJournalled(await work(), what);
        execution.record({ type: 'step.finished', key, result });
        return result;
      });
    } catch (error) {
      if (!(error instanceof NeedsAnswer)) throw error;
      await ask(execution, error.question);
    }
  }
}
