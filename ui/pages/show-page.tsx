import chalk from 'chalk';
import { render } from 'ink';
import type { ReactNode } from 'react';
import { projectOf } from '../../src/runs/catalog.ts';
import { dressFor, usablePreferences } from '../preferences.ts';
import { withTty } from '../terminal/tty.ts';
import { PageContext } from './terminal/context.ts';
import { PageInput } from './terminal/input.ts';
import { PageOutput } from './terminal/output.ts';

/** Shows an Ink app on the whole terminal, from this process, until it calls `finish`. */
export function showPage<Result>(page: (finish: (result: Result) => void) => ReactNode): Promise<Result> {
  return withTty(async (tty) => {
    dressFor(tty.info, usablePreferences({ root: projectOf(process.cwd()), configFile: null }).preferences);
    // Ink may use any style, since the output reduces each to what the terminal can show.
    chalk.level = 3;

    let element: ReactNode;
    const finished = new Promise<Result>((resolve) => {
      element = page((result) => {
        input.close();
        resolve(result);
      });
    });
    const root = (): ReactNode => (
      <PageContext value={{ size: tty.info.size, beginTyping: input.beginTyping }}>{element}</PageContext>
    );
    const redraw = (): void => ink.rerender(root());
    const input: PageInput = new PageInput(tty, redraw);
    const output = new PageOutput(tty);
    const ink = render(root(), {
      stdin: input as unknown as NodeJS.ReadStream,
      stdout: output as unknown as NodeJS.WriteStream,
      // In this mode Ink hands over whole frames. In the usual one, it draws nothing under CI=true, and erases the
      // terminal's scrollback at every frame that fills the screen.
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
    tty.onResize = () => {
      redraw();
      output.repaint();
    };
    try {
      return await Promise.race([finished, ink.waitUntilExit().then(() => finished)]);
    } finally {
      tty.onResize = () => {};
      input.close();
      output.close();
      ink.unmount();
      ink.cleanup();
    }
  });
}
