import { Box } from 'ink';
import type { ReactNode } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { Size } from '../../src/host/screen.ts';
import { projectOf } from '../../src/runs/catalog.ts';
import { type Dialog, dialogHints, pressInDialog } from '../dialogs/dialog.ts';
import { openSurface } from '../paint/surface.tsx';
import { dressFor, usablePreferences } from '../preferences.ts';
import { type Hint, hintLine } from '../style/hints.ts';
import type { Key } from '../terminal/keys.ts';
import { showLocally } from '../terminal/local.ts';
import { DialogBox } from './dialog.tsx';
import { Lines } from './frame.tsx';

/** A screen that comes before any run, and so is drawn by the terminal's own process. */
export interface Page {
  lines(size: Size): string[];
  hints: Hint[];
  press(key: Key): void;
  close?(): void;
}

export interface PageControls<Result> {
  finish(result: Result): void;
  open(dialog: Dialog): void;
  /** For a page that changes by itself. */
  redraw(): void;
}

interface PageState {
  size: Size;
  dialog: Dialog | null;
}

/** Shows a page until it finishes. */
export async function showPage<Result>(makePage: (controls: PageControls<Result>) => Page): Promise<Result> {
  const results: Result[] = [];
  await showLocally((terminal) => {
    dressFor(terminal, usablePreferences({ root: projectOf(process.cwd()), configFile: null }).preferences);
    const store = createStore<PageState>(() => ({ size: terminal.size, dialog: null }));
    const page = makePage({
      finish(result) {
        results.push(result);
        terminal.leave(null);
      },
      open: (dialog) => store.setState({ dialog }),
      redraw: () => store.setState({}),
    });
    return openSurface(terminal, {
      element: <PageView page={page} store={store} />,
      hasMouse: false,
      onKeys(keys) {
        for (const key of keys) {
          if (key.name === 'ctrl+z') terminal.suspend();
          else if (results.length === 0 && key.name !== 'focus' && key.name !== 'blur')
            press(page, store, key);
        }
      },
      onResize: (size) => store.setState({ size }),
      onClose: page.close,
    });
  });
  return results[0] as Result;
}

function press(page: Page, store: StoreApi<PageState>, key: Key): void {
  const { dialog } = store.getState();
  const { next, action } = dialog
    ? pressInDialog(dialog, key)
    : { next: null, action: () => page.press(key) };
  store.setState({ dialog: next });
  action?.();
  store.setState({});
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
