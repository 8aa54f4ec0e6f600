import { Box } from 'ink';
import type { ReactNode } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { Screen, Size } from '../../src/host/screen.ts';
import { type Dialog, dialogHints, pressInDialog } from '../dialogs/dialog.ts';
import { openSurface } from '../paint/surface.tsx';
import { type Hint, hintLine } from '../style/hints.ts';
import type { Key } from '../terminal/keys.ts';
import { type Tty, withTty } from '../terminal/tty.ts';
import { DialogBox } from './dialog.tsx';
import { Lines } from './frame.tsx';

/** A screen that comes before any run, and so is drawn by the terminal's own process. */
export interface Page {
  lines(size: Size): string[];
  hints: Hint[];
  press(key: Key): void;
}

export interface PageControls<Result> {
  finish(result: Result): void;
  open(dialog: Dialog): void;
  /** For a page whose lines change without a key. */
  redraw(): void;
}

interface PageState {
  size: Size;
  dialog: Dialog | null;
}

/** Shows a page until it finishes. */
export function showPage<Result>(makePage: (controls: PageControls<Result>) => Page): Promise<Result> {
  return withTty(async (tty) => {
    const store = createStore<PageState>(() => ({ size: tty.info.size, dialog: null }));
    let screen: Screen | undefined;
    try {
      return await new Promise<Result>((finish, fail) => {
        const page = makePage({
          finish,
          open: (dialog) => store.setState({ dialog }),
          redraw: () => store.setState({}),
        });
        screen = openPage(tty, page, store, (why) => fail(new Error(why ?? 'The screen closed.')));
      });
    } finally {
      tty.onInput = () => {};
      tty.onResize = () => {};
      screen?.close();
    }
  });
}

function openPage(
  tty: Tty,
  page: Page,
  store: StoreApi<PageState>,
  leave: (why: string | null) => void,
): Screen {
  const press = (key: Key): void => {
    const { dialog } = store.getState();
    const { next, action } = dialog
      ? pressInDialog(dialog, key)
      : { next: null, action: () => page.press(key) };
    store.setState({ dialog: next });
    action?.();
  };
  const pressOrSuspend = (key: Key): void => (key.name === 'ctrl+z' ? tty.suspend() : press(key));
  const terminal = {
    ...tty.info,
    write: tty.write,
    isBackedUp: () => false,
    onDrain() {},
    suspend: () => tty.suspend(),
    leave,
  };
  const screen = openSurface(terminal, {
    element: <PageView page={page} store={store} />,
    onKeys: (keys) => keys.forEach(pressOrSuspend),
    onResize: (size) => store.setState({ size }),
  });
  tty.onInput = screen.input;
  tty.onResize = screen.resize;
  return screen;
}

function PageView({ page, store }: { page: Page; store: StoreApi<PageState> }): ReactNode {
  const { size, dialog } = useStore(store);
  const body = { cols: size.cols - 2, rows: size.rows - 1 };
  const lines = page.lines(body).slice(0, body.rows);
  return (
    <Box flexDirection="column" width={size.cols} height={size.rows}>
      <Box height={body.rows} paddingLeft={1}>
        <Lines lines={lines} width={body.cols} />
      </Box>
      <Lines lines={[hintLine(dialog ? dialogHints(dialog) : page.hints, size.cols)]} width={size.cols} />
      {dialog && <DialogBox dialog={dialog} screen={size} />}
    </Box>
  );
}
