import { errorMessage } from '../../src/engine/usage-error.ts';
import { Emulator, type Size, type Terminal } from '../../src/host/screen.ts';
import { look } from '../style/appearance.ts';
import { isNarrow } from '../style/width.ts';
import { difference, moveTo } from './difference.ts';
import { Grid, type Rect } from './grid.ts';
import { Pen } from './pen.ts';

export interface PaneRegion {
  pane: Emulator;
  /** Null follows the output. */
  topLine: number | null;
  hasCursor: boolean;
  /** The columns of a line that are selected, or match a search. */
  marks?(line: number): [from: number, to: number][];
}

/** A part of the screen that the compositor treats specially: a pane, chrome above the panes, or lines with a clock. */
export type Region = { rect(): Rect } & (
  | ({ kind: 'pane' } & PaneRegion)
  | { kind: 'overlay' }
  | { kind: 'live'; draw(): string[] }
);

/** For output, which nobody reads faster. What a key causes is painted at once. */
const FRAME_MS = 1000 / 25;
const BEGIN_UPDATE = '\x1b[?2026h\x1b[?25l';
const END_UPDATE = '\x1b[?2026l';
const SHOW_CURSOR = '\x1b[?25h';
const EMOJI = /\p{RGI_Emoji}/gv;
const SAVE_CURSOR = '\x1b7';
const RESTORE_CURSOR = '\x1b8';
const TWO_RIGHT = '\x1b[2C';
/** No wrapping, so that a line which is too long cannot push the next one down. */
const CLEAR = '\x1b[?7l\x1b[0m\x1b[H\x1b[2J';

/**
 * The only writer to the terminal. It merges Ink's frame with the panes' cells and sends what has
 * changed. All of it passes through an emulator first, so no control sequence in a task, a finding or a
 * pane can reach the real terminal.
 */
export class Compositor {
  readonly #terminal: Terminal;
  readonly #chrome: Emulator;
  readonly #regions = new Set<Region>();
  readonly #modes: string;
  #pen = new Pen(look());
  #title = '';
  #shownTitle = '';
  #isRetouchDue = false;
  #isKeyUnanswered = false;
  #pendingFrame: string | null = null;
  #shown: Grid | null = null;
  #spare: Grid | null = null;
  #shownCursor = '';
  #paintedAt = 0;
  #cancelPaint: (() => void) | null = null;
  #isClosed = false;

  /** `modes` are switched on with every whole frame, since a suspension switches them off. */
  constructor(terminal: Terminal, modes: string) {
    this.#modes = modes;
    this.#terminal = terminal;
    this.#chrome = new Emulator(terminal.size, 0);
  }

  setChrome(frame: string): void {
    this.#pendingFrame = frame;
    this.#schedule();
  }

  retouch(): void {
    this.#isRetouchDue = true;
    this.#schedule();
  }

  /** The window's title. Only printable ASCII gets there. */
  setTitle(title: string): void {
    this.#title = title.replaceAll(/[^ -~]/g, '');
    this.#schedule();
  }

  /** Shows a region until the returned function is called. */
  add(region: Region): () => void {
    const unwatch = region.kind === 'pane' ? region.pane.onChange(() => this.#notePaneChange(region)) : null;
    this.#regions.add(region);
    this.#schedule();
    return () => {
      unwatch?.();
      this.#regions.delete(region);
      this.#schedule();
    };
  }

  /** Forgets what the terminal shows, since a resize or a suspension has changed it. */
  resize(size: Size): void {
    this.#chrome.resize(size);
    this.#shown = null;
    this.#spare = null;
    this.#schedule();
  }

  /** A key has come, so its echo, or what it does to the chrome, is not to wait for the next frame. */
  hurry(): void {
    this.#isKeyUnanswered = true;
    this.#paintedAt = 0;
    if (!this.#cancelPaint || this.#hasCursor) return;
    this.#cancelPaint();
    this.#cancelPaint = null;
    this.#schedule();
  }

  close(): void {
    this.#isClosed = true;
    this.#cancelPaint?.();
    this.#chrome.dispose();
  }

  get #hasCursor(): boolean {
    return [...this.#regions].some((region) => region.kind === 'pane' && region.hasCursor);
  }

  /** An echo is painted alone: the panes that flood beside it would keep it waiting. */
  #notePaneChange(region: Region & PaneRegion): void {
    const isEcho = region.hasCursor && this.#isKeyUnanswered;
    if (!isEcho || !this.#shown || !this.#spare || this.#terminal.isBackedUp()) {
      this.#schedule();
      return;
    }
    this.#isKeyUnanswered = false;
    const [shown, next] = [this.#shown, this.#spare];
    // Not from inside the emulator's own write, which drawing may resize.
    queueMicrotask(() => {
      if (this.#shown !== shown || this.#isClosed) return;
      next.copyFrom(shown);
      this.#guarded(() => this.#show(next, this.#drawPane(next, region)));
    });
  }

  #schedule(): void {
    if (this.#cancelPaint || this.#isClosed) return;
    const wait = this.#paintedAt + FRAME_MS - performance.now();
    if (wait > 0) {
      const timer = setTimeout(() => this.#paintWhenRead(), wait);
      this.#cancelPaint = () => clearTimeout(timer);
    } else {
      const immediate = setImmediate(() => this.#paintWhenRead());
      this.#cancelPaint = () => clearImmediate(immediate);
    }
  }

  /** A terminal that has stopped reading gets no frames, and the latest one when it reads again. */
  #paintWhenRead(): void {
    if (this.#isClosed) return;
    if (this.#terminal.isBackedUp()) {
      this.#terminal.onDrain(() => this.#paintWhenRead());
      return;
    }
    this.#guarded(() => this.#paint());
    this.#paintedAt = performance.now();
    this.#cancelPaint = null;
  }

  #guarded(paint: () => void): void {
    try {
      paint();
    } catch (error) {
      this.#terminal.leave(`The screen failed: ${errorMessage(error)}`);
    }
  }

  #paint(): void {
    if (this.#pendingFrame !== null) this.#chrome.write(CLEAR + this.#fitted(this.#pendingFrame));
    else if (this.#isRetouchDue) this.#chrome.write(this.#liveLines());
    this.#pendingFrame = null;
    this.#isRetouchDue = false;

    if (this.#pen.look !== look()) {
      this.#pen = new Pen(look());
      this.#shown = null;
    }
    const next = this.#spare ?? new Grid(this.#chrome.size);
    this.#show(next, this.#compose(next));
  }

  #show(next: Grid, cursor: string): void {
    const changes = this.#settings() + difference(this.#shown, next, this.#pen);
    if (changes !== '' || cursor !== this.#shownCursor) {
      this.#terminal.write(BEGIN_UPDATE + changes + cursor + END_UPDATE);
    }
    this.#spare = this.#shown;
    this.#shown = next;
    this.#shownCursor = cursor;
  }

  #settings(): string {
    const isWhole = this.#shown === null;
    const isTitleDue = this.#title !== '' && (isWhole || this.#title !== this.#shownTitle);
    this.#shownTitle = this.#title;
    return (isWhole ? this.#modes : '') + (isTitleDue ? `\x1b]2;${this.#title}\x1b\\` : '');
  }

  #liveLines(): string {
    const lines = [...this.#regions].flatMap((region) => {
      if (region.kind !== 'live') return [];
      const { x, y, rows } = region.rect();
      return region
        .draw()
        .slice(0, rows)
        .map((line, offset) => moveTo(x, y + offset) + this.#fitted(line));
    });
    return lines.join('');
  }

  #fitted(frame: string): string {
    // No one character says "at least", so these take the space before them too.
    const spelt = look().ascii === 'no' ? frame : frame.replaceAll(' ≥', '>=').replaceAll(' ≤', '<=');
    const lines = spelt.split('\n', this.#chrome.size.rows);
    // Ink gives every emoji two columns, and the emulator does not always agree.
    const placed = (emoji: string): string => `${SAVE_CURSOR}${emoji}${RESTORE_CURSOR}${TWO_RIGHT}`;
    return lines.map((line) => (isNarrow(line) ? line : line.replaceAll(EMOJI, placed))).join('\r\n');
  }

  /** Returns the output that places the cursor. */
  #compose(grid: Grid): string {
    const chromeTop = this.#chrome.lineRange.live;
    const drawChrome = (rect: Rect): void =>
      grid.draw(rect, (offset) => this.#chrome.row(chromeTop + rect.y + offset), rect.x);
    let cursor = '';

    drawChrome({ x: 0, y: 0, ...grid.size });
    for (const region of this.#regions) {
      if (region.kind === 'pane') cursor = this.#drawPane(grid, region) || cursor;
    }
    for (const region of this.#regions) {
      if (region.kind === 'overlay') drawChrome(region.rect());
    }
    return cursor;
  }

  #drawPane(grid: Grid, region: Region & PaneRegion): string {
    const { pane, topLine, hasCursor, marks } = region;
    const rect = region.rect();
    pane.resize(rect);
    const { oldest, live } = pane.lineRange;
    const top = Math.min(live, Math.max(oldest, topLine ?? live));
    grid.draw(rect, (offset) => pane.row(top + offset));
    for (let offset = 0; marks && offset < rect.rows; offset++) {
      for (const [from, to] of marks(top + offset)) {
        grid.invert(rect.y + offset, rect.x + from, rect.x + Math.min(to, rect.cols));
      }
    }
    const { x, y, visible } = pane.cursor;
    return hasCursor && visible && top === live ? moveTo(rect.x + x, rect.y + y) + SHOW_CURSOR : '';
  }
}
