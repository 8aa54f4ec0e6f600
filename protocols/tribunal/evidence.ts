import { fill } from '../../src/base/template.ts';
import { excerpt } from '../../src/engine/turn/brief/views.ts';
import type { Candidate } from '../../src/engine/vocabulary.ts';
import account from './prompts/account.md';

/** In characters. With the diff, it leaves a model with a small context room to read the files. */
const LONGEST_ACCOUNT = 60_000;

/** The actor's output, framed as claims: a reviewer who is told that code is sound finds fewer of its faults. */
export function accountSection(actorOutput: string, candidate: Candidate): string {
  return fill(account, { ...excerpt(actorOutput, LONGEST_ACCOUNT), isTheWork: candidate.empty }).trim();
}
