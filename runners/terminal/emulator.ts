import xterm from '@xterm/headless';
import type { CellRow } from './cells.ts';
import { characterWidths } from './character-widths.ts';

export interface Size {
  cols: number;
  rows: number;
}

/** The program behind an emulator: it gets keys, answers to its queries, and new sizes. */
export interface Program {
  write(data: string): void;
  resize(size: Size): void;
}

/** Hears all that is done to an emulator. */
export interface Tap {
  write(output: string | Uint8Array): void;
  resize(size: Size): void;
}

/** The private parts of xterm that this file relies on. They are why its version is pinned. */
interface XtermCore {
  _writeBuffer: { writeSync(data: string | Uint8Array): void };
  coreService: { isCursorHidden: boolean };
  coreMouseService: { activeEncoding: string };
  buffer: {
    lines: {
      length: number;
      get(index: number): { _data: Uint32Array; _combined: Record<number, string> } | undefined;
      onTrim(listener: (lines: number) => void): unknown;
    };
  };
}

/** Undoes what a program that died may have left switched on, and keeps what it printed. */
const LEAVE_MODES = '\x18\x1b7\x1b[r\x1b8\x1b[0m\x1b(B\x1b[4l\x1b[?1;1000;1002;1003;1006;2004l\x1b[?7;25h';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

/**
 * A terminal with no display. It parses output as it arrives, so a flood slows its own program
 * down instead of piling up here, and it answers queries whether or not anybody looks at it.
 */
export class Emulator {
  readonly #terminal: xterm.Terminal;
  readonly #core: XtermCore;
  readonly #listeners = new Set<() => void>();
  #program: Program | null = null;
  #tap: Tap | null = null;
  #droppedLines = 0;

  constructor({ cols, rows }: Size, scrollback: number) {
    this.#terminal = new xterm.Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: 'off' });
    this.#terminal.unicode.register(characterWidths);
    this.#terminal.unicode.activeVersion = characterWidths.version;
    this.#terminal.onData((reply) => this.#program?.write(reply));
    this.#core = (this.#terminal as unknown as { _core: XtermCore })._core;
    this.#core.buffer.lines.onTrim((lines) => {
      this.#droppedLines += lines;
    });
  }

  get size(): Size {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  get cursor(): { x: number; y: number; visible: boolean } {
    const { cursorX, cursorY } = this.#terminal.buffer.active;
    const x = Math.min(cursorX, this.#terminal.cols - 1);
    return { x, y: cursorY, visible: !this.#core.coreService.isCursorHidden };
  }

  /** How the program wants its keys, and whether it wants the mouse, in the one encoding that we read. */
  get inputModes(): { applicationCursor: boolean; bracketedPaste: boolean; mouse: boolean } {
    const { applicationCursorKeysMode, bracketedPasteMode, mouseTrackingMode } = this.#terminal.modes;
    return {
      applicationCursor: applicationCursorKeysMode,
      bracketedPaste: bracketedPasteMode,
      mouse: mouseTrackingMode !== 'none' && this.#core.coreMouseService.activeEncoding === 'SGR',
    };
  }

  /**
   * The numbers of the oldest line kept and of the top line of the live screen. A line keeps its
   * number while more output arrives, so a reader who has scrolled back stays in place.
   */
  get lineRange(): { oldest: number; live: number } {
    return { oldest: this.#droppedLines, live: this.#droppedLines + this.#terminal.buffer.active.baseY };
  }

  write(output: string | Uint8Array): void {
    this.#core._writeBuffer.writeSync(output);
    this.#tap?.write(output);
    this.#changed();
  }

  /** Sends keys to the program. Returns false when there is none. */
  type(keys: string): boolean {
    this.#program?.write(keys);
    return this.#program !== null;
  }

  resize(size: Size): void {
    const cols = Math.max(2, size.cols);
    const rows = Math.max(1, size.rows);
    if (cols === this.#terminal.cols && rows === this.#terminal.rows) return;
    this.#terminal.resize(cols, rows);
    this.#program?.resize({ cols, rows });
    this.#tap?.resize({ cols, rows });
    this.#changed();
  }

  /** Puts a program behind the emulator, until the returned function is called. */
  connect(program: Program): () => void {
    this.#program = program;
    return () => {
      if (this.#program !== program) return;
      this.#program = null;
      this.restoreModes();
    };
  }

  /** Has a tap listen, until the returned function is called. */
  tap(tap: Tap): () => void {
    this.#tap = tap;
    return () => {
      if (this.#tap === tap) this.#tap = null;
    };
  }

  /** Gives the next program a terminal in its usual state, on a fresh line. */
  restoreModes(): void {
    if (this.#terminal.buffer.active.type === 'alternate') this.write(LEAVE_ALTERNATE_SCREEN);
    this.write(LEAVE_MODES);
    if (this.cursor.x > 0) this.write('\r\n');
  }

  /** The cells of a line, numbered as in `lineRange`. */
  row(line: number): CellRow | null {
    const index = line - this.#droppedLines;
    if (index < 0 || index >= this.#core.buffer.lines.length) return null;
    const found = this.#core.buffer.lines.get(index);
    if (!found) return null;
    return { words: found._data, cluster: (column) => found._combined[column] ?? ' ' };
  }

  /** The text in some columns of a line, numbered as in `lineRange`. */
  textOf(line: number, from = 0, to = this.#terminal.cols): string {
    const index = line - this.#droppedLines;
    return index < 0
      ? ''
      : (this.#terminal.buffer.active.getLine(index)?.translateToString(true, from, to) ?? '');
  }

  /** Whether a line goes on in the next one, because it was too long. */
  continues(line: number): boolean {
    return this.#terminal.buffer.active.getLine(line + 1 - this.#droppedLines)?.isWrapped ?? false;
  }

  /** Scrollback and screen as plain text, with wrapped lines joined again. */
  text(): string {
    const buffer = this.#terminal.buffer.active;
    let text = '';
    for (let index = 0; index < buffer.length; index++) {
      const continues = buffer.getLine(index + 1)?.isWrapped ?? false;
      text += buffer.getLine(index)?.translateToString(true) ?? '';
      if (!continues) text += '\n';
    }
    return text.trimEnd();
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Hears the OSC sequences of one number, until the returned function is called. */
  onOsc(code: number, listener: (data: string) => void): () => void {
    const handler = this.#terminal.parser.registerOscHandler(code, (data) => {
      listener(data);
      return true;
    });
    return () => handler.dispose();
  }

  dispose(): void {
    this.#listeners.clear();
    this.#terminal.dispose();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
