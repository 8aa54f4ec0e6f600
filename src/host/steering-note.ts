import { join } from 'node:path';
import { shellWord } from '../base/shell-word.ts';
import { fillTrimmed } from '../base/template.ts';
import { AS_SUBMITTED } from '../workspace/copies/steering-files.ts';
import note from './steering-note.md';

const MOST_LISTED = 20;

/** Tells a reviewer which files its copy has as in the base, and how to run checks with the candidate's. */
export function steeringNote(copy: string, reverted: string[]): string | null {
  if (reverted.length === 0) return null;
  return fillTrimmed(note, {
    // The author chose these names, and one may hold a line break.
    paths: reverted.slice(0, MOST_LISTED).map((path) => JSON.stringify(path)),
    more: Math.max(0, reverted.length - MOST_LISTED),
    script: shellWord(join(copy, AS_SUBMITTED)),
  });
}
