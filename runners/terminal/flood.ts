import { PlainTail } from './plain-tail.ts';

/** What a flood needs of the terminal that it runs on. */
export interface FloodedTerminal {
  readonly rows: number;
  readonly scrollback: number;
  parse(output: string | Uint8Array): void;
  /** Returns the function that makes the present style the terminal's again. */
  saveStyle(): () => void;
}

/** As bytes, it ends a character that was cut off as well as a sequence. */
const CANCEL = Uint8Array.of(0x18);

/**
 * Plain output that is parsed only when somebody looks, and only as far back as they look. Once there is enough of it
 * to replace the screen and the scrollback, the terminal holds nothing that the tail could not put there again.
 */
export class Flood {
  readonly #terminal: FloodedTerminal;
  readonly #tail = new PlainTail();
  /** So many lines replace the screen, wherever the cursor was. */
  readonly #screenLines: number;
  readonly #allLines: number;
  /** To what it was at the tail's start. */
  #restoreStyle: () => void;
  /** How much of the tail the terminal has had, or has been spared. */
  #parsed = 0;
  #hasGap = false;

  /** The terminal must be between two sequences, with no scroll region, and keep its size until `end`. */
  constructor(terminal: FloodedTerminal) {
    this.#terminal = terminal;
    this.#screenLines = 2 * terminal.rows;
    this.#allLines = terminal.scrollback + this.#screenLines;
    this.#restoreStyle = terminal.saveStyle();
  }

  /** False for output that must be parsed, after `end`. */
  take(output: Uint8Array): boolean {
    if (!this.#tail.hasRoomFor(output)) this.#dropScrolledAway();
    return this.#tail.add(output);
  }

  /** Makes the screen right. The scrollback may be wrong until `end`. */
  showScreen(): void {
    const start = this.#tail.startOfLast(this.#screenLines) ?? 0;
    if (start > this.#parsed && (this.#hasGap || this.#tail.startOfLast(this.#allLines) !== null))
      this.#parseFrom(start);
    else this.#parseRest();
  }

  /** Leaves the terminal as if it had parsed everything. */
  end(): void {
    const start = this.#tail.startOfLast(this.#allLines) ?? 0;
    if (this.#hasGap || start > this.#parsed) this.#parseFrom(start);
    else this.#parseRest();
  }

  #parseRest(): void {
    if (this.#parsed < this.#tail.length) this.#terminal.parse(this.#tail.from(this.#parsed));
    this.#parsed = this.#tail.length;
  }

  #parseFrom(lineStart: number): void {
    this.#moveStyleTo(lineStart);
    this.#terminal.parse('\r');
    this.#hasGap = true;
    this.#parsed = lineStart;
    this.#parseRest();
  }

  /** The terminal is then out of step with the tail, and is next given a whole screen. */
  #dropScrolledAway(): void {
    const start = this.#tail.startOfLast(this.#allLines);
    // Lines so long that few can go are parsed instead.
    if (start === null || start < this.#tail.length / 4) return;
    this.#moveStyleTo(start);
    this.#restoreStyle = this.#terminal.saveStyle();
    this.#tail.dropBefore(start);
    this.#hasGap = true;
    this.#parsed = 0;
  }

  #moveStyleTo(lineStart: number): void {
    this.#terminal.parse(CANCEL);
    this.#restoreStyle();
    this.#terminal.parse(this.#tail.stylesBefore(lineStart));
  }
}
