import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../src/base/write-whole.ts';
import type { Warning } from '../contract.ts';
import { ADVICE_FOLDER, ANY_EVENT, withContext } from './script.ts';

/** Leaves advice where an agent's hook picks it up. For an agent without hooks it all stays undelivered. */
export class AdviceOutbox {
  readonly #folder: string;
  readonly #posted: { path: string; advice: string }[] = [];

  constructor(turnFolder: string) {
    this.#folder = join(turnFolder, ADVICE_FOLDER);
  }

  /** With `isShown`, the agent is asked to draw the warning itself. */
  post({ text, advice }: Warning, isShown: boolean): void {
    const path = join(this.#folder, `${this.#posted.length + 1}.json`);
    const answer = {
      ...withContext(ANY_EVENT, advice),
      systemMessage: isShown ? `Enbanc: ${text}` : undefined,
    };
    this.#posted.push({ path, advice });
    try {
      mkdirSync(this.#folder, { recursive: true });
      // A hook must not find half a file.
      writeWhole(path, JSON.stringify(answer));
    } catch {
      // Then it goes into the next brief.
    }
  }

  undelivered(): string[] {
    const waiting = this.#posted.filter(({ path }) => !existsSync(`${path}.taken`));
    return [...new Set(waiting.map(({ advice }) => advice))];
  }
}
