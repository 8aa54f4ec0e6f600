import * as z from 'zod';
import { reportedFailure } from '../failures/reported.ts';
import { plainLine } from '../output/plain-text.ts';
import type { Exit } from '../pty/spawn.ts';
import { parseJson } from '../stream/json.ts';
import { COMPACTION_LINE } from '../stream/transcript.ts';
import {
  type Conclusion,
  crashOf,
  failure,
  NO_FACTS,
  type Reader,
  type ReaderFacts,
  type ReaderOptions,
} from './reader.ts';
import { readResultFile, resultFileVersion } from './result-file.ts';

const figure = z.number().nonnegative().nullable().catch(null);

/** What a program may write to `ENBANC_USAGE_FILE`. A figure that is missing or wrong is unknown. */
const usageSchema = z.object({
  cost_usd: figure,
  input_tokens: figure,
  cached_tokens: figure,
  output_tokens: figure,
  model: z
    .string()
    .transform((name) => plainLine(name, 80) || null)
    .catch(null),
});

/** For any program: its output is shown as it is, and its result comes from a file. */
export class CommandReader implements Reader {
  readonly #options: ReaderOptions;
  #version = '';
  #text: string | null = null;
  #standing: Conclusion | null = null;

  constructor(options: ReaderOptions) {
    this.#options = options;
  }

  receive(output: Buffer): void {
    this.#options.show(output);
  }

  noteKeys(): void {
    // They are the program's own business.
  }

  showCompaction(): void {
    // The program may be in the middle of a line.
    this.#options.show(Buffer.from(`\r\n${COMPACTION_LINE}\r\n`));
  }

  close(): void {
    // Nothing is held back.
  }

  standing(): Conclusion | null {
    const { request, files } = this.#options;
    const version = resultFileVersion(files.result);
    if (version === this.#version) return this.#standing;
    this.#version = version;
    const file = readResultFile(files.result);
    const text = 'text' in file ? file.text : null;
    if (text === this.#text) return this.#standing;
    this.#text = text;
    this.#standing =
      text === null ? null : (reportedFailure(request.agent.name, text) ?? this.#ifValid(text));
    return this.#standing;
  }

  conclude(exit: Exit): Conclusion {
    const { name } = this.#options.request.agent;
    const file = readResultFile(this.#options.files.result);
    if ('fault' in file) return crashOf(name, exit) ?? failure('no-result', `${name} ${file.fault}.`);
    // The agent's own account of a failure says more than its exit code.
    return reportedFailure(name, file.text) ?? crashOf(name, exit) ?? { result: file.text };
  }

  facts(): ReaderFacts {
    const file = readResultFile(this.#options.files.usage);
    const { data } = usageSchema.safeParse('text' in file ? parseJson(file.text) : null);
    if (!data) return NO_FACTS;
    const usage = {
      inputTokens: data.input_tokens,
      cachedTokens: data.cached_tokens,
      outputTokens: data.output_tokens,
      costUsd: data.cost_usd,
    };
    return { ...NO_FACTS, usage, servedModel: data.model };
  }

  #ifValid(result: string): Conclusion | null {
    return this.#options.request.isValid(result) ? { result } : null;
  }
}
