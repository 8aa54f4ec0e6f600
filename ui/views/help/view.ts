import type { View } from '../view.ts';
import { Help } from './help.tsx';

export const help: View = {
  id: 'help',
  key: '?',
  title: 'Help',
  help: 'This help',
  group: 'Terminal',
  Component: Help,
  // The footer names it in a place of its own.
  offer: () => null,
};
