import { colourBlind } from './colour-blind.ts';
import { dark } from './dark.ts';
import { highContrast } from './high-contrast.ts';
import { light } from './light.ts';
import { terminal } from './terminal.ts';
import type { Theme } from './theme.ts';

export const defaultTheme = terminal;

export const themes: Theme[] = [terminal, dark, light, highContrast, colourBlind];
