import type { Pass } from '../pass.ts';
import type { Question } from '../questions.ts';
import { ask } from './ask.ts';
import { noticeEdits } from './operator-edits.ts';

/** Thrown inside a step that cannot go on without the operator. The step runs again once they have answered. */
export class NeedsAnswer extends Error {
  readonly question: Question;

  constructor(question: Question) {
    super(question.text);
    this.question = question;
  }
}

/** Does something to the world, or reads it, once. The result must be plain JSON. */
export async function step<Result>(
  pass: Pass,
  key: string,
  work: () => Promise<Result> | Result,
): Promise<Result> {
  for (;;) {
    const finished = pass.finished<Result>(key);
    if (finished) return finished.result;
    // A step that a new host takes up may have asked already, and must not act before the answer.
    const asked = pass.state.questions.find((question) => question.key.startsWith(`${key}/asks/`));
    if (asked) await ask(pass, asked);
    try {
      return await pass.effect(async () => {
        await noticeEdits(pass);
        const result = await work();
        pass.record({ type: 'step.finished', key, result: result ?? null });
        return result;
      });
    } catch (error) {
      if (!(error instanceof NeedsAnswer)) throw error;
      await ask(pass, error.question);
    }
  }
}
