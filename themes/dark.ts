import { terminal } from './terminal.ts';
import type { Theme } from './theme.ts';

export const dark = {
  name: 'dark',
  description: 'soft colours on near black',
  palette: { ...terminal.palette, muted: '#8f949e', added: '#16331f', removed: '#401c22' },
  canvas: {
    foreground: '#d8dde6',
    background: '#15181e',
    ansi: [
      ...['#3a404c', '#f47c85', '#8fd08a', '#e8c170', '#7fb0f5', '#c99bf0', '#6cc8d6', '#d8dde6'],
      ...['#8f949e', '#ff9aa1', '#a9e6a4', '#f7d68f', '#9fc6ff', '#dcb6ff', '#8fe0ec', '#ffffff'],
    ],
  },
} satisfies Theme;
