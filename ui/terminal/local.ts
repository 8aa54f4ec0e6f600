import type { Screen, Terminal } from '../../src/host/screen.ts';
import { type Tty, withTty } from './tty.ts';

/** Shows a screen that this process draws itself, until it leaves. Rejects if it leaves with a reason. */
export function showLocally(open: (terminal: Terminal) => Screen): Promise<void> {
  return withTty(async (tty) => {
    let screen: Screen | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        screen = open(terminalOf(tty, (why) => (why === null ? resolve() : reject(new Error(why)))));
        tty.onInput = screen.input;
        tty.onResize = screen.resize;
      });
    } finally {
      tty.onInput = null;
      tty.onResize = () => {};
      screen?.close();
    }
  });
}

function terminalOf(tty: Tty, leave: Terminal['leave']): Terminal {
  return {
    ...tty.info,
    write: tty.write,
    isBackedUp: () => false,
    onDrain() {},
    suspend: () => tty.suspend(),
    edit: (path, line) => tty.edit(path, line),
    copy: (text) => tty.copy(text),
    leave,
  };
}
