import { waitNamedIn } from './reset-time.ts';

/** Why a provider did not answer. `crash` stands for every cause without a remedy of its own. */
export type Trouble =
  'login' | 'quota' | 'rate-limit' | 'overload' | 'context-overflow' | 'refused' | 'crash';

export interface Diagnosis {
  trouble: Trouble;
  /** In the agent's words. */
  message: string;
  retryAfterMs?: number;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const SIGNED_OUT = anyOf(
  '401 unauthorized',
  'unauthenticated',
  'not logged in',
  '(log|sign) in again',
  'authentication.(failed|required)',
  '(invalid|incorrect) api key',
  'api key (not valid|expired|is missing)',
  'missing environment variable',
);
const SPENT = anyOf(
  '(?<!disk )quota',
  // Claude Code says of throttling that it is "not your usage limit".
  '(?<!not your )usage limit',
  'hit your .*limit',
  '(credits?|insufficient) balance',
  'out of credits',
  'spending cap',
);
const THROTTLED = anyOf(
  'status:? 429',
  'rate.?limit',
  'too many requests',
  'resource.*exhausted',
  'limiting requests',
);
const OVERLOADED = anyOf(
  'status:? (503|529)',
  'overloaded',
  'at capacity',
  'no capacity',
  'high demand',
  'service unavailable',
);
const TOO_LONG = anyOf(
  '(prompt|input) is too long',
  'context.(length|window).exceeded',
  'context.?overflow',
  'exceeds? (the|your|its)? ?(model.s )?context',
  'maximum context length',
  'out of room in the model.s context',
  'token count.* exceeds the maximum',
  'exceeded model token limit',
  'too large to compact',
);
/** The same request would get the same answer. */
const REFUSED = anyOf(
  '(usage|content) polic(y|ies)',
  'content.filter',
  'flagged for',
  'model.?not.?found',
  '(unknown|invalid|unsupported) model',
  'issue with the selected model',
  String.raw`\bmodels?\b.{0,80}\b(not (found|supported|configured)|does not exist)`,
  'upgrade to (plus|pro)',
  'not included in your plan',
);

/** Classifies an agent's error event: by its HTTP status where it has one, and else by its words. */
export function diagnose(message: string, status: number | null = null, waitMs?: number): Diagnosis {
  if (status === 401) return { trouble: 'login', message };
  const retryAfterMs = waitMs ?? waitNamedIn(message);
  if (status === 503 || status === 529 || OVERLOADED.test(message)) {
    return { trouble: 'overload', message, retryAfterMs };
  }
  if (status !== null && status >= 500) return { trouble: 'crash', message };
  const isSpent = status === 402 || SPENT.test(message);
  // An allowance that comes back at a known time is something to wait for.
  if (isSpent && retryAfterMs === undefined) return { trouble: 'quota', message };
  if (isSpent || status === 429 || THROTTLED.test(message)) {
    return { trouble: 'rate-limit', message, retryAfterMs };
  }
  if (SIGNED_OUT.test(message)) return { trouble: 'login', message };
  if (status === 413 || TOO_LONG.test(message)) return { trouble: 'context-overflow', message };
  return { trouble: status === 404 || REFUSED.test(message) ? 'refused' : 'crash', message };
}
