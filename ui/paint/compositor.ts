import { errorMessage } from '../../src/base/errors.ts';
import type { Size, Terminal } from '../../src/host/screen.ts';
import { look } from '../style/appearance.ts';
import { Chrome, type TextBlock } from './chrome.ts';
import { difference } from './difference.ts';
import { Grid, type Rect } from './grid.ts';
import { Pacer } from './pacer.ts';
import { drawPane, type PaneRegion } from './pane-region.ts';
import { Pen } from './pen.ts';

const BEGIN_UPDATE = '\x1b[?2026h\x1b[?25l';
const END_UPDATE = '\x1b[?2026l';

/**
 * The only writer to the terminal. It lays the panes over the chrome and a dialog over both, and sends the cells
 * that have changed. So no control sequence in a task, a finding or a pane can reach the real terminal.
 * Each `add…` shows something until the function that it returns is called.
 */
export class Compositor {
  readonly #terminal: Terminal;
  readonly #modes: string;
  readonly #pacer: Pacer;
  readonly #chrome: Chrome;
  readonly #panes = new Set<PaneRegion>();
  readonly #overlays = new Set<() => Rect>();
  #overlayChrome: Chrome | null = null;
  #size: Size;
  #pen = new Pen(look());
  #title = '';
  #isKeyUnanswered = false;
  #shown: Grid | null = null;
  #shownTitle = '';
  #shownCursor = '';
  #spare: Grid | null = null;

  /** `modes` are switched on with every whole frame, since a suspension switches them off. */
  constructor(terminal: Terminal, modes: string) {
    this.#terminal = terminal;
    this.#modes = modes;
    this.#size = terminal.size;
    this.#chrome = new Chrome(terminal.size);
    this.#pacer = new Pacer(terminal, () => this.#guarded(() => this.#paint()));
  }

  addText(block: TextBlock, isInOverlay: boolean): () => void {
    if (!isInOverlay) return this.#shownUntil(this.#chrome.add(block));
    this.#overlayChrome ??= new Chrome(this.#size);
    return this.#shownUntil(this.#overlayChrome.add(block));
  }

  addPane(region: PaneRegion): () => void {
    const unwatch = region.pane.onChange(() => this.#notePaneChange(region));
    this.#panes.add(region);
    return this.#shownUntil(() => {
      unwatch();
      this.#panes.delete(region);
    });
  }

  addOverlay(rect: () => Rect): () => void {
    this.#overlays.add(rect);
    return this.#shownUntil(() => this.#overlays.delete(rect));
  }

  /** Draws the clocks again, with no render. */
  retouch(): void {
    this.#chrome.retouch();
    this.#overlayChrome?.retouch();
    this.#pacer.request();
  }

  /** Ink has laid the boxes out again. */
  relayout(): void {
    this.#chrome.relayout();
    this.#overlayChrome?.relayout();
    this.#pacer.request();
  }

  /** The window's title. Only printable ASCII gets there. */
  setTitle(title: string): void {
    this.#title = title.replaceAll(/[^ -~]/g, '');
    this.#pacer.request();
  }

  /** Forgets what the terminal shows, since a resize or a suspension has changed it. */
  resize(size: Size): void {
    this.#size = size;
    this.#chrome.resize(size);
    this.#overlayChrome?.resize(size);
    this.#shown = null;
    this.#spare = null;
    this.#pacer.request();
  }

  /** A key has come, so its echo, or what it does to the chrome, is not to wait for the next frame. */
  hurry(): void {
    this.#isKeyUnanswered = true;
    this.#pacer.noteKey();
    const isTyping = [...this.#panes].some(({ hasCursor }) => hasCursor);
    if (!isTyping) this.#pacer.hurry();
  }

  close(): void {
    this.#shown = null;
    this.#pacer.close();
    this.#chrome.dispose();
    this.#overlayChrome?.dispose();
  }

  #shownUntil(remove: () => void): () => void {
    this.#pacer.request();
    return () => {
      remove();
      this.#pacer.request();
    };
  }

  /** An echo is painted alone: the panes that flood beside it would keep it waiting. */
  #notePaneChange(region: PaneRegion): void {
    const [shown, next] = [this.#shown, this.#spare];
    const isEcho = region.hasCursor && this.#isKeyUnanswered;
    if (!isEcho || !shown || !next || this.#terminal.isBackedUp()) {
      this.#pacer.request();
      return;
    }
    this.#isKeyUnanswered = false;
    // Not from inside the emulator's own write, which drawing may resize.
    queueMicrotask(() => {
      if (this.#shown !== shown) return;
      next.copyFrom(shown);
      this.#guarded(() => this.#show(next, drawPane(next, region)));
    });
  }

  #guarded(paint: () => void): void {
    try {
      paint();
    } catch (error) {
      this.#terminal.leave(`The screen failed: ${errorMessage(error)}`);
    }
  }

  #paint(): void {
    if (this.#pen.look !== look()) {
      this.#pen = new Pen(look());
      this.#shown = null;
    }
    const next = this.#spare ?? new Grid(this.#size);
    let cursor = '';
    this.#chrome.drawOn(next, { x: 0, y: 0, ...this.#size });
    for (const region of this.#panes) cursor = drawPane(next, region) || cursor;
    for (const rect of this.#overlays) this.#overlayChrome?.drawOn(next, rect());
    const topmost = this.#overlays.size > 0 ? this.#overlayChrome : null;
    this.#show(next, topmost?.cursor || cursor || this.#chrome.cursor);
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
}
