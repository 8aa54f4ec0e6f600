import { type Candidate, prompts } from 'enbanc';
import account from './prompts/account.md';

/** In characters. With the diff, it leaves a model with a small context room to read the files. */
const LONGEST_ACCOUNT = 60_000;

/** The actor's output, framed as claims: a reviewer who is told that code is sound finds fewer of its faults. */
export function accountSection(actorOutput: string, candidate: Candidate): string {
  return prompts
    .fill(account, { ...prompts.excerpt(actorOutput, LONGEST_ACCOUNT), isTheWork: candidate.empty })
    .trim();
}
