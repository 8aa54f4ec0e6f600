import { dark } from './dark.ts';
import type { Theme } from './theme.ts';

/** In the panes too, green becomes blue and red becomes orange. */
const HUES = ['#ff9c40', '#62b8f5', '#f0e460', '#a9a2ff', '#e59cc8', '#bfe6e6'];

export const colourBlind: Theme = {
  name: 'colour-blind',
  description: 'blue against orange, never green against red',
  palette: { ...dark.palette, added: '#14304a', removed: '#452a10' },
  // With 16 colours there is no canvas, and these are the hues that stay apart.
  basic: { good: 12, bad: 11, attention: 13, accent: 15 },
  canvas: { ...dark.canvas, ansi: ['#3a404c', ...HUES, '#d8dde6', '#8f949e', ...HUES, '#ffffff'] },
};
