import { type Key, useInput } from 'ink';

const NAMES = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'pageup',
  pageDown: 'pagedown',
  home: 'home',
  end: 'end',
  return: 'enter',
  tab: 'tab',
  backspace: 'backspace',
  delete: 'delete',
} satisfies Partial<Record<keyof Key, string>>;

/** `useInput` as a table, by the names that keys have in the config: `enter`, `shift+tab`, `q`. */
export function useKeys(actions: Record<string, (() => void) | undefined>, isActive = true): void {
  useInput((input, key) => actions[keyName(input, key)]?.(), { isActive });
}

export function keyName(input: string, key: Key): string {
  if (key.escape) return 'escape';
  if (key.tab && key.shift) return 'shift+tab';
  const [, named] = Object.entries(NAMES).find(([flag]) => key[flag as keyof Key]) ?? [];
  const typed = [...input].length > 1 ? 'paste' : ({ ' ': 'space', '\n': 'enter' }[input] ?? input);
  return `${key.ctrl ? 'ctrl+' : ''}${key.meta ? 'alt+' : ''}${named ?? typed}`;
}
