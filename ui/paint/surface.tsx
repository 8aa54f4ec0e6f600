import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { Box, render } from 'ink';
import type { ReactNode } from 'react';
import { errorMessage } from '../../src/base/errors.ts';
import type { Screen, Size, Terminal } from '../../src/host/screen.ts';
import { type Key, KeyReader } from '../terminal/keys.ts';
import { Compositor } from './compositor.ts';
import { CompositorContext } from './regions.tsx';

const FOCUS_REPORTS = '\x1b[?1004h';
/** Clicks, the wheel and drags, with coordinates that go past column 223. */
const MOUSE = '\x1b[?1000h\x1b[?1002h\x1b[?1006h';
const NO_MOUSE = '\x1b[?1000l\x1b[?1002l\x1b[?1006l';

export interface App {
  element: ReactNode;
  hasMouse: boolean;
  /** The keys that arrived together. */
  onKeys(keys: Key[]): void;
  onResize(size: Size): void;
  onClose?(): void;
}

export interface Surface extends Screen {
  redraw(): void;
  /** Draws the lines with a clock in them again, with no render. */
  retouch(): void;
  /** Renders now what React would render a moment later. */
  flush(): void;
}

/** Shows an Ink app on a terminal. Ink never touches that terminal: it lays out boxes, and the compositor fills them. */
export function openSurface(terminal: Terminal, app: App): Surface {
  const compositor = new Compositor(terminal, FOCUS_REPORTS + (app.hasMouse ? MOUSE : NO_MOUSE));
  const keys = new KeyReader();
  const stdout = Object.assign(new EventEmitter(), {
    columns: terminal.size.cols,
    rows: terminal.size.rows,
    write(_frame: string, done?: () => void): boolean {
      done?.();
      return true;
    },
  });
  // Out of the flow, the app leaves Ink's own frame with no height, and so with no cell to work out.
  const root = (
    <CompositorContext value={compositor}>
      <Box position="absolute">{app.element}</Box>
    </CompositorContext>
  );
  const ink = render(root, {
    stdout: stdout as unknown as NodeJS.WriteStream,
    stdin: new PassThrough() as unknown as NodeJS.ReadStream,
    // In this mode Ink keeps no timer and leaves the cursor alone, also under CI=true.
    debug: true,
    onRender: () => compositor.relayout(),
    patchConsole: false,
    exitOnCtrlC: false,
    isScreenReaderEnabled: false,
  });
  ink.waitUntilExit().catch((error: unknown) => terminal.leave(`The screen failed: ${errorMessage(error)}`));

  return {
    input(bytes) {
      compositor.hurry();
      app.onKeys(keys.read(bytes));
    },
    resize(size) {
      stdout.columns = size.cols;
      stdout.rows = size.rows;
      compositor.resize(size);
      app.onResize(size);
      stdout.emit('resize');
    },
    redraw: () => compositor.resize({ cols: stdout.columns, rows: stdout.rows }),
    retouch: () => compositor.retouch(),
    flush: () => ink.rerender(root),
    close() {
      app.onClose?.();
      compositor.close();
      ink.unmount();
      ink.cleanup();
    },
  };
}
