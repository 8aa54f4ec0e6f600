import xterm from '@xterm/headless';
import type { CellRow } from './cells.ts';
import { characterWidths } from './character-widths.ts';
import { Flood } from './flood.ts';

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
  _inputHandler: {
    _curAttrData: Style;
    _parser: { currentState: number };
    _utf8Decoder: { interim: Uint8Array };
  };
  coreService: { isCursorHidden: boolean };
  coreMouseService: { activeEncoding: string };
  buffer: {
    scrollTop: number;
    scrollBottom: number;
    lines: {
      length: number;
      get(index: number): { _data: Uint32Array; _combined: Record<number, string> } | undefined;
      onTrim(listener: (lines: number) => void): unknown;
    };
  };
}

interface Style {
  clone(): Style;
}

export interface Cursor {
  x: number;
  y: number;
  visible: boolean;
}

/** A program that writes so much at once may be flooding. */
const LARGE_OUTPUT_BYTES = 1024;
/** So much of such output is parsed first, also after a flood has ended, since a short one saves nothing. */
const FLOOD_TRIAL_BYTES = 64 * 1024;
const PARSER_AT_REST = 0;

/** Undoes what a program that died may have left switched on, and keeps what it printed. */
const LEAVE_MODES = '\x18\x1b7\x1b[r\x1b8\x1b[0m\x1b(B\x1b[4l\x1b[?1;1000;1002;1003;1006;2004l\x1b[?7;25h';
const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

/**
 * A terminal with no display. It parses output as it arrives, so a flood slows its own program
 * down instead of piling up here, and it answers queries whether or not anybody looks at it.
 * Only a flood of plain text is put off, since most of that scrolls away unseen.
 */
export class Emulator {
  readonly #terminal: xterm.Terminal;
  readonly #core: XtermCore;
  readonly #listeners = new Set<() => void>();
  #program: Program | null = null;
  #tap: Tap | null = null;
  #droppedLines = 0;
  #flood: Flood | null = null;
  #bytesSinceFlood = 0;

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

  get cursor(): Cursor {
    this.#endFlood();
    return this.#cursor();
  }

  /** What the screen shows now, by rows from its top. In a flood this costs far less than a look at numbered lines. */
  liveScreen(): { cursor: Cursor; row(offset: number): CellRow | null } {
    this.#flood?.showScreen();
    const top = this.#terminal.buffer.active.baseY;
    return { cursor: this.#cursor(), row: (offset) => this.#cellsAt(top + offset) };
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
    this.#endFlood();
    return { oldest: this.#droppedLines, live: this.#droppedLines + this.#terminal.buffer.active.baseY };
  }

  write(output: string | Uint8Array): void {
    if (typeof output === 'string' || !this.#floodFor(output)?.take(output)) {
      this.#endFlood();
      this.#core._writeBuffer.writeSync(output);
    }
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
    this.#endFlood();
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
    this.#endFlood();
    return this.#cellsAt(line - this.#droppedLines);
  }

  /** The text in some columns of a line, numbered as in `lineRange`. */
  textOf(line: number, from = 0, to = this.#terminal.cols): string {
    this.#endFlood();
    const index = line - this.#droppedLines;
    return index < 0
      ? ''
      : (this.#terminal.buffer.active.getLine(index)?.translateToString(true, from, to) ?? '');
  }

  /** Whether a line goes on in the next one, because it was too long. */
  continues(line: number): boolean {
    this.#endFlood();
    return this.#terminal.buffer.active.getLine(line + 1 - this.#droppedLines)?.isWrapped ?? false;
  }

  /** Scrollback and screen as plain text, with wrapped lines joined again. */
  text(): string {
    this.#endFlood();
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
    this.#flood = null;
    this.#listeners.clear();
    this.#terminal.dispose();
  }

  #cursor(): Cursor {
    const { cursorX, cursorY } = this.#terminal.buffer.active;
    const x = Math.min(cursorX, this.#terminal.cols - 1);
    return { x, y: cursorY, visible: !this.#core.coreService.isCursorHidden };
  }

  #cellsAt(index: number): CellRow | null {
    const { lines } = this.#core.buffer;
    const found = index >= 0 && index < lines.length ? lines.get(index) : undefined;
    return found ? { words: found._data, cluster: (column) => found._combined[column] ?? ' ' } : null;
  }

  #floodFor(output: Uint8Array): Flood | null {
    if (this.#flood || output.length < LARGE_OUTPUT_BYTES) return this.#flood;
    this.#bytesSinceFlood += output.length;
    const { _inputHandler: input, _writeBuffer: writer, buffer } = this.#core;
    const { rows, options } = this.#terminal;
    const isAtRest = input._parser.currentState === PARSER_AT_REST && input._utf8Decoder.interim[0] === 0;
    const scrollsWhole = buffer.scrollTop === 0 && buffer.scrollBottom === rows - 1;
    if (this.#bytesSinceFlood < FLOOD_TRIAL_BYTES || !isAtRest || !scrollsWhole) return null;
    this.#bytesSinceFlood = 0;
    this.#flood = new Flood({
      rows,
      scrollback: options.scrollback ?? 0,
      // xterm takes an empty string for the end of its queue.
      parse: (plain) => plain.length > 0 && writer.writeSync(plain),
      saveStyle() {
        const style = input._curAttrData.clone();
        return () => {
          input._curAttrData = style.clone();
        };
      },
    });
    return this.#flood;
  }

  #endFlood(): void {
    const flood = this.#flood;
    this.#flood = null;
    flood?.end();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
