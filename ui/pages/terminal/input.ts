import { EventEmitter } from 'node:events';
import { plain } from '../../../src/reports/plain.ts';
import { type Key, KeyReader } from '../../terminal/keys.ts';
import type { Tty } from '../../terminal/tty.ts';

/** Ink reads a lone escape only after a pause, and takes the usual code of Backspace for Delete. */
const FOR_INK: Record<string, string> = {
  escape: '\x1b[27u',
  'ctrl+c': '\x1b[27u',
  backspace: '\b',
  'alt+backspace': '\x1b\b',
};
/** Ink would read these as text, or wait for more of them. */
const IGNORED = ['', 'focus', 'blur', 'mouse', 'alt+O'];

/**
 * Ink's standard input. `useInput` gets one key at a time, each after the page has been drawn for the last, and
 * Ctrl+C as Escape. Keys wait while no `useInput` is active, and those that are left go to the next screen.
 */
export class PageInput extends EventEmitter {
  readonly isTTY = true;
  readonly #tty: Tty;
  readonly #flush: () => void;
  readonly #reader = new KeyReader();
  #keys: Key[] = [];
  #chunk: string | null = null;
  #fields = 0;
  #isClosed = false;

  /** `flush` has React carry out all pending updates. */
  constructor(tty: Tty, flush: () => void) {
    super();
    this.#tty = tty;
    this.#flush = flush;
    this.on('newListener', () => setImmediate(() => this.#deliver()));
    tty.onInput = (bytes) => {
      this.#keys = this.#keys.concat(this.#reader.read(bytes));
      this.#deliver();
    };
  }

  readonly beginTyping = (): (() => void) => {
    this.#fields++;
    return () => this.#fields--;
  };

  read(): string | null {
    const chunk = this.#chunk;
    this.#chunk = null;
    return chunk;
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#tty.onInput = null;
    // An Escape ends a chunk, as it did when it was typed.
    const chunks = [''];
    for (const { name, raw } of this.#keys.splice(0))
      chunks.push(chunks.pop() + raw, ...(name === 'escape' ? [''] : []));
    this.#tty.putBack([...chunks, this.#reader.pending].map((chunk) => Buffer.from(chunk)));
  }

  // The terminal is set up already, and stays so for the next screen.
  setRawMode(): void {}
  setEncoding(): void {}
  ref(): void {}
  unref(): void {}

  #deliver(): void {
    if (this.#keys.length > 0) this.#flush();
    while (this.#keys.length > 0 && this.listenerCount('readable') > 0) {
      this.#chunk = this.#takeKey() || null;
      this.emit('readable');
      this.#flush();
    }
  }

  #takeKey(): string {
    if (this.#fields > 0 && textOf(this.#keys[0] as Key)) return this.#takeText();
    const key = this.#keys.shift() as Key;
    if (key.name === 'ctrl+z') this.#tty.suspend();
    if (['ctrl+z', 'paste', ...IGNORED].includes(key.name)) return '';
    return FOR_INK[key.name] ?? (key.text ? (key.latinName ?? key.text) : (key.legacy ?? key.raw));
  }

  /** All the text that waits, so that a paste which the terminal has not marked costs one frame. */
  #takeText(): string {
    const end = this.#keys.findIndex((key) => textOf(key) === '');
    const texts = this.#keys.splice(0, end === -1 ? this.#keys.length : end).map(textOf);
    // Terminals send the line breaks of a paste as carriage returns.
    return plain(texts.join('').replaceAll(/\r\n?/g, '\n'));
  }
}

/** Ctrl+J is named as Enter is, and types a line break. */
function textOf({ text, raw }: Key): string {
  return raw === '\n' ? raw : text;
}
