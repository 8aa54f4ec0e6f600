import type { Renaming } from './renaming.ts';

export const trio: Renaming = () => () => undefined;
