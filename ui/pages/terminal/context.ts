import { createContext, use } from 'react';
import type { Size } from '../../../src/host/screen.ts';

interface PageTerminal {
  size: Size;
  /** Keys are text, and no commands, until the returned function is called. */
  beginTyping(): () => void;
}

export const PageContext = createContext<PageTerminal>({
  size: { cols: 80, rows: 24 },
  beginTyping: () => () => {},
});

export function useSize(): Size {
  return use(PageContext).size;
}
