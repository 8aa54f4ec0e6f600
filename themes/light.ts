import { terminal } from './terminal.ts';
import type { Theme } from './theme.ts';

export const light: Theme = {
  name: 'light',
  description: 'ink on paper',
  palette: { ...terminal.palette, muted: '#686c74', added: '#dcf5df', removed: '#fde3e3' },
  canvas: {
    foreground: '#22262e',
    background: '#fbfaf7',
    // Programs print white text for a dark screen, so here white is a grey that can be read.
    ansi: [
      ...['#22262e', '#b8232f', '#1c7030', '#8a5a00', '#1f56c4', '#8536b8', '#0b6d80', '#686c74'],
      ...['#686c74', '#c9303c', '#227d38', '#946200', '#2b63d4', '#9343c7', '#10788c', '#3d434f'],
    ],
  },
};
