import { fenced, fill } from '../../engine/template.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import account from './prompts/account.md';

/** In characters. Together they leave a model with a small context room to read the files. */
const LONGEST_DIFF = 80_000;
const LONGEST_ACCOUNT = 60_000;

export function diffView(diff: string): { text: string; omitted: number } | null {
  if (diff.trim() === '') return null;
  const shown = beginning(diff, LONGEST_DIFF);
  return { text: fenced(shown, 'diff'), omitted: diff.length - shown.length };
}

/** The actor's output, framed as claims: a reviewer who is told that code is sound finds fewer of its faults. */
export function accountSection(actorOutput: string, candidate: Candidate): string {
  const shown = beginning(actorOutput, LONGEST_ACCOUNT);
  const view = {
    text: fenced(shown),
    omitted: actorOutput.length - shown.length,
    isTheWork: candidate.empty,
  };
  return fill(account, view).trim();
}

/** Cuts at the end of a line, unless that would waste much of the room. */
function beginning(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const lineEnd = text.lastIndexOf('\n', limit);
  return text.slice(0, lineEnd > limit / 2 ? lineEnd : limit);
}
