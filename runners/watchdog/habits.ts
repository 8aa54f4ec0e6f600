import { fillTrimmed } from '../../src/base/template.ts';
import type { Access, Warning } from '../contract.ts';
import failuresInARow from '../prompts/failures-in-a-row.md';
import manyCalls from '../prompts/many-calls.md';
import manyFailures from '../prompts/many-failures.md';
import manyReads from '../prompts/many-reads.md';
import tooManyCalls from '../prompts/too-many-calls.md';

const READS_IN_A_ROW = 8;
const FAILURES_IN_A_ROW = 5;
const FAILURES_IN_ALL = 10;
/** In one turn. At the second, the agent is told to finish. */
const MANY_CALLS = 150;
const TOO_MANY_CALLS = 200;

/** Watches an agent's tool calls for signs that it is stuck. Each streak gives one warning. */
export class Habits {
  readonly #isAuthor: boolean;
  #calls = 0;
  #readsInARow = 0;
  #failuresInARow = 0;
  #failures: number;

  constructor(access: Access, earlierFailures: number) {
    this.#isAuthor = access === 'write';
    this.#failures = earlierFailures;
  }

  /** In the whole conversation. */
  get failures(): number {
    return this.#failures;
  }

  note({ isRead, failed }: { isRead: boolean; failed: boolean }): Warning | null {
    this.#readsInARow = isRead ? this.#readsInARow + 1 : 0;
    this.#failuresInARow = failed ? this.#failuresInARow + 1 : 0;
    if (failed) this.#failures++;
    this.#calls++;

    if (this.#calls === MANY_CALLS) return warning(MANY_CALLS, 'tool calls in this turn', manyCalls);
    if (this.#calls === TOO_MANY_CALLS)
      return warning(TOO_MANY_CALLS, 'tool calls in this turn', tooManyCalls);
    if (this.#failuresInARow === FAILURES_IN_A_ROW) {
      return warning(FAILURES_IN_A_ROW, 'tool calls in a row have failed', failuresInARow);
    }
    if (failed && this.#failures === FAILURES_IN_ALL) {
      return warning(FAILURES_IN_ALL, 'tool calls have failed in this conversation', manyFailures);
    }
    if (this.#isAuthor && this.#readsInARow === READS_IN_A_ROW) {
      return warning(READS_IN_A_ROW, 'reads in a row with no write', manyReads);
    }
    return null;
  }
}

function warning(count: number, what: string, template: string): Warning {
  return { text: `${count} ${what}`, advice: fillTrimmed(template, { count }) };
}
