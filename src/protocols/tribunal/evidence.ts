import { excerpt } from '../../engine/evidence.ts';
import { fill } from '../../engine/template.ts';
import type { Candidate } from '../../engine/vocabulary.ts';
import account from './prompts/account.md';

/** In characters. With the diff, it leaves a model with a small context room to read the files. */
const LONGEST_ACCOUNT = 60_000;

/** The actor's output, framed as claims: a reviewer who is told that code is sound finds fewer of its faults. */
export function accountSection(actorOutput: string, candidate: Candidate): string {
  return fill(account, { ...excerpt(actorOutput, LONGEST_ACCOUNT), isTheWork: candidate.empty }).trim();
}
