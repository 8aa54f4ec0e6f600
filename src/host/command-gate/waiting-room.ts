import type { Event } from '../../engine/journal/events.ts';
import type { RunLog } from '../../engine/journal/run-log.ts';
import type { Answer } from '../../engine/questions.ts';
import { questionAsked } from '../../engine/scope/ask.ts';
import { commandQuestion, type Escalation, type GateRequest } from './question.ts';

export interface Waiting {
  /** 3 for the question q3. */
  id: number;
  request: GateRequest;
}

/** The commands that wait for the operator, each with its question in the inbox. */
export class WaitingRoom {
  readonly #log: RunLog;
  readonly #waiting = new Map<string, Waiting & { settle(answer: Answer | null): void }>();

  constructor(log: RunLog) {
    this.#log = log;
    log.subscribe((events) => this.#settle(events));
  }

  /** The answer is null when the question was withdrawn. */
  ask(request: GateRequest, escalation: Escalation): { id: number; answer: Promise<Answer | null> } {
    const { state } = this.#log;
    const id = state.questionsAsked + 1;
    this.#log.record(questionAsked(state, commandQuestion(`command/${id}`, request, escalation)));
    return { id, answer: new Promise((settle) => this.#waiting.set(`q${id}`, { id, request, settle })) };
  }

  list(): Waiting[] {
    return [...this.#waiting.values()];
  }

  /** Returns the ids of those that it withdrew. They get `answer` in place of the operator's. */
  withdraw(isMeant: (waiting: Waiting) => boolean, answer: Answer | null = null): number[] {
    const meant = [...this.#waiting.values()].filter(isMeant);
    const ids = meant.map(({ id }) => id);
    for (const { settle } of meant) settle(answer);
    this.#log.record(...ids.map((id) => ({ type: 'question.withdrawn' as const, id: `q${id}` })));
    return ids;
  }

  /** The end of a run takes questions away too, with no event of their own. */
  #settle(events: Event[]): void {
    for (const [id, { settle }] of this.#waiting) {
      if (this.#log.state.questions.some((question) => question.id === id)) continue;
      this.#waiting.delete(id);
      const answers = events.filter((event) => event.type === 'question.answered');
      settle(answers.find((answer) => answer.id === id) ?? null);
    }
  }
}
