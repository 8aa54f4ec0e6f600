import { type Answer, CHOICES, type Question } from '../questions.ts';
import {
  bestIteration,
  canRewind,
  hasIterationsLeft,
  isOnlyReview,
  iterationRecord,
  liveIterations,
  RAN_OUT,
} from '../state/queries.ts';
import type { DecidedGate, RunState } from '../state/state.ts';
import type { Label } from '../vocabulary.ts';
import { isOpen, raise } from './ask.ts';
import type { Execution } from './execution.ts';

export const DEFAULT_MOST_ROUNDS = 10;

/** Ends a protocol that asks for a round past the cap, outside any loop that could simply end. The work is rejected. */
export class OutOfRounds extends Error {}

/** An iteration as far as this execution has come with it. On a replay, the journal is further ahead. */
export interface OpenIteration {
  number: number;
  /** It began for work outside any round. Until its gate, the next round takes it over. */
  isImplicit: boolean;
  /** The key of its latest candidate. */
  candidateKey: string | null;
  gate: DecidedGate | null;
}

/** The iterations of one execution. Their numbers are never used twice, so after a rewind they run ahead of positions. */
export class Iterations {
  position = 0;
  latest: OpenIteration | null = null;
  /** The last turn that could change the checkout. */
  lastAuthor: { role: string; iteration: number; reply: string } | null = null;
  readonly #execution: Execution;
  #opening: Promise<unknown> = Promise.resolve();

  constructor(execution: Execution) {
    this.#execution = execution;
  }

  get isAdoptable(): boolean {
    return this.latest?.isImplicit === true && this.latest.gate === null;
  }

  /** The iteration for a turn or a candidate outside any round. Work after a failed gate is a new try, and counts against the cap. */
  forLooseWork(work: 'turn' | 'candidate'): Promise<OpenIteration> {
    const opened = this.#opening.then(async () => {
      const { latest } = this;
      const isRetry = latest?.isImplicit === true && latest.gate?.passed === false;
      if (latest && !isRetry && (work === 'turn' || !latest.gate)) return latest;
      if (isRetry && this.#execution.state.caps.maxIterations === null) {
        await this.setCap('baseline/cap', DEFAULT_MOST_ROUNDS - 1);
      }
      if (isRetry && !(await this.mayBegin('loose', true))) throw new OutOfRounds();
      return this.begin('loose', null, true);
    });
    this.#opening = opened.catch(() => {});
    return opened;
  }

  /** Whether a loop has another round. At the run's cap an attached operator is asked, and with nobody there it has none. */
  async mayBegin(loop: string, isCapped: boolean): Promise<boolean> {
    if (this.isAdoptable) return true;
    const execution = this.#execution;
    const { state } = execution;
    const begun = execution.finished<number>(`iteration/${this.position + 1}`);
    // The next iteration may be that of a later loop, which began after this one had run out.
    if (begun) return [null, loop].includes(iterationRecord(state, begun.result).loop);

    const ranOut = `${RAN_OUT}${this.position}/${loop}`;
    while (!execution.finished(ranOut)) {
      if (!isCapped || hasIterationsLeft(state)) return true;
      const question = exhaustedQuestion(state);
      const isRejected = execution.finished<Answer>(question.key)?.result.choice === 'reject';
      // A review that fails is a result, and no loop that has run out.
      const mayAsk = execution.ports.audience() === 'attached' && !isOnlyReview(state);
      if (!isRejected && (mayAsk || isOpen(state, question.key))) {
        await execution.catchUp();
        await raise(execution, question);
      } else {
        // The protocol goes on from here, so the loop must stay over for an operator who attaches later.
        execution.record({ type: 'step.finished', key: ranOut, result: null });
      }
    }
    return false;
  }

  /** Lets the run have so many more iterations. */
  async setCap(key: string, more: number): Promise<void> {
    const execution = this.#execution;
    if (execution.finished(key)) return;
    await execution.catchUp();
    execution.record({ type: 'cap.set', key, maxIterations: execution.state.iterations.length + more });
  }

  async begin(loop: string, label: Label | null, isImplicit = false): Promise<OpenIteration> {
    if (this.latest && this.isAdoptable) return Object.assign(this.latest, { isImplicit });

    const execution = this.#execution;
    const key = execution.keys.take(`iteration/${++this.position}`);
    if (!execution.finished(key)) {
      await execution.catchUp();
      const iteration = execution.state.iterations.length + 1;
      execution.record({ type: 'iteration.started', key, iteration, label, loop });
    }
    const number = execution.finished<number>(key)?.result as number;
    this.latest = { number, isImplicit, candidateKey: null, gate: null };
    return this.latest;
  }
}

function exhaustedQuestion(state: RunState): Question {
  const judged = liveIterations(state);
  const best = bestIteration(judged)?.number;
  const takeBest = { id: 'take-best', label: `Take the best candidate (iteration ${best}), as an override` };
  return {
    key: `exhausted/${state.caps.maxIterations}`,
    kind: 'exhausted',
    text: 'The iterations have run out, and the gate has not passed.',
    detail: judged
      .flatMap(({ number, gate }) => (gate ? `Iteration ${number}: ${gate.decision.explanation}` : []))
      .join('\n'),
    role: null,
    choices: [
      CHOICES.moreIterations,
      // Taking an earlier candidate is a rewind.
      ...(best !== undefined && canRewind(state, best) ? [takeBest] : []),
      { id: 'reject', label: 'Reject' },
    ],
  };
}
