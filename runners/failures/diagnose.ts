import type { Failure } from '../contract.ts';
import { waitNamedIn } from './reset-time.ts';

/** Why a provider did not answer. `crash` stands for every cause without a remedy of its own. */
export type Trouble = Extract<Failure['kind'], 'login' | 'quota' | 'rate-limit' | 'crash'>;

export interface Diagnosis {
  trouble: Trouble;
  /** In the agent's words. */
  message: string;
  retryAfterMs?: number;
}

const SIGNED_OUT = new RegExp(
  [
    '401 unauthorized',
    'unauthenticated',
    'not logged in',
    '(log|sign) in again',
    'authentication.(failed|required)',
    '(invalid|incorrect) api key',
    'api key (not valid|expired|is missing)',
    'missing environment variable',
  ].join('|'),
  'i',
);
const SPENT =
  /(?<!disk )quota|usage limit|hit your .*limit|(credits?|insufficient) balance|out of credits|spending cap/i;
const THROTTLED = /status:? 429|rate.?limit|too many requests|resource.*exhausted/i;

/** Classifies an agent's error event: by its HTTP status where it has one, and else by its words. */
export function diagnose(message: string, status: number | null = null, waitMs?: number): Diagnosis {
  if (status === 401) return { trouble: 'login', message };
  if (status !== null && status >= 500) return { trouble: 'crash', message };
  const retryAfterMs = waitMs ?? waitNamedIn(message);
  const isSpent = status === 402 || SPENT.test(message);
  // An allowance that comes back at a known time is something to wait for.
  if (isSpent && retryAfterMs === undefined) return { trouble: 'quota', message };
  if (isSpent || status === 429 || THROTTLED.test(message)) {
    return { trouble: 'rate-limit', message, retryAfterMs };
  }
  return { trouble: SIGNED_OUT.test(message) ? 'login' : 'crash', message };
}
