import type { Renaming } from './renaming.ts';

export const triforge: Renaming = () => () => undefined;
