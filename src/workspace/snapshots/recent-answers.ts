/** The latest answers to questions whose answer never changes, such as those about an object's id. */
export class RecentAnswers<Answer> {
  readonly #answers = new Map<string, Promise<Answer>>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** A failure is not remembered. */
  get(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const answers = this.#answers;
    const answer = answers.get(question) ?? ask();
    answers.delete(question);
    answers.set(question, answer);
    for (const old of [...answers.keys()].slice(0, -this.#most)) answers.delete(old);
    answer.catch(() => answers.delete(question));
    return answer;
  }

  peek(question: string): Promise<Answer> | undefined {
    return this.#answers.get(question);
  }
}
