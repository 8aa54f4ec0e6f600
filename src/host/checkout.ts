import { relative } from 'node:path';
import type { Plan } from '../engine/plan.ts';
import { Checkout } from '../workspace/checkout.ts';
import { copyEnvironment } from '../workspace/copy/environment.ts';
import type { RunRecords } from './records.ts';

/** The files that a run works on. Neither its protocol's records nor Enbanc's own count among them. */
export function openCheckout(
  { id, home }: RunRecords,
  { repository: { root }, recordPaths }: Plan,
  scratch: string,
): Checkout {
  return new Checkout({ root, runId: id, scratch, exclude: [...recordPaths, relative(root, home)] });
}

/** In a worktree, an activated virtual environment would have the checks test the user's own files. */
export function checkoutEnvironment({ worktree, repository }: Plan): NodeJS.ProcessEnv {
  return worktree ? copyEnvironment(process.env, worktree.origin, repository.root) : process.env;
}
