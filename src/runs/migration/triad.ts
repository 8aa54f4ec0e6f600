import type { Renaming } from './renaming.ts';

export const triad: Renaming = () => () => undefined;
