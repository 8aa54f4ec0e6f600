import type { Exit } from '../pty/spawn.ts';
import { UNKNOWN_USAGE } from '../stream/handle.ts';
import {
  type Conclusion,
  crashOf,
  failure,
  type Reader,
  type ReaderFacts,
  type ReaderOptions,
} from './reader.ts';
import { readResultFile, resultFileVersion } from './result-file.ts';

/** For any program: its output is shown as it is, and its result comes from a file. */
export class CommandReader implements Reader {
  readonly #options: ReaderOptions;
  #version = '';
  #valid: { result: string } | null = null;

  constructor(options: ReaderOptions) {
    this.#options = options;
  }

  receive(output: Buffer): void {
    this.#options.show(output);
  }

  close(): void {
    // Nothing is held back.
  }

  standing(): Conclusion | null {
    const { request, files } = this.#options;
    const version = resultFileVersion(files.result);
    if (version === this.#version) return this.#valid;
    this.#version = version;
    const file = readResultFile(files.result);
    if ('fault' in file || !request.isValid(file.text)) this.#valid = null;
    else if (file.text !== this.#valid?.result) this.#valid = { result: file.text };
    return this.#valid;
  }

  conclude(exit: Exit): Conclusion {
    const { name } = this.#options.request.agent;
    const crash = crashOf(name, exit);
    if (crash) return crash;
    const file = readResultFile(this.#options.files.result);
    return 'fault' in file ? failure('no-result', `${name} ${file.fault}.`) : { result: file.text };
  }

  facts(): ReaderFacts {
    return { usage: UNKNOWN_USAGE, servedModel: null, conversationHandle: null };
  }
}
