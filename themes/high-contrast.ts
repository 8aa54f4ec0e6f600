import type { Theme } from './theme.ts';

const BRIGHT = ['#c8c8c8', '#ff8f8f', '#4dff4d', '#ffff33', '#8fbfff', '#ff9cff', '#33ffff', '#ffffff'];

export const highContrast: Theme = {
  name: 'high-contrast',
  description: 'bright on black, with no faint text',
  palette: {
    good: 10,
    bad: 9,
    attention: 11,
    accent: 14,
    muted: 7,
    keyword: 13,
    string: 11,
    number: 14,
    name: 12,
    added: null,
    removed: null,
  },
  canvas: {
    foreground: '#ffffff',
    background: '#000000',
    ansi: ['#000000', ...BRIGHT.slice(1, -1), '#e0e0e0', ...BRIGHT],
  },
};
