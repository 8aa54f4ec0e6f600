import type { Theme } from './theme.ts';

export const terminal: Theme = {
  name: 'terminal',
  description: 'your terminal’s own colours',
  palette: {
    good: 2,
    bad: 1,
    attention: 3,
    accent: 6,
    muted: null,
    keyword: 5,
    string: 3,
    number: 6,
    name: 4,
    added: null,
    removed: null,
  },
  canvas: null,
};
