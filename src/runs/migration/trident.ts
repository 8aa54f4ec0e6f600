import type { Renaming } from './renaming.ts';

export const trident: Renaming = () => () => undefined;
