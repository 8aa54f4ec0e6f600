import { plainLine } from '../output/plain-text.ts';
import type { Conclusion } from '../reading/reader.ts';
import { explain } from './explain.ts';

const REPORT = /^(RATE-LIMITED|OUT-OF-QUOTA|LOGGED-OUT):(.*)/;

/** The failure that any program may report on the first line of its result. */
export function reportedFailure(name: string, result: string): Conclusion | null {
  const [, mark, rest = ''] = result.trimStart().match(REPORT) ?? [];
  if (!mark) return null;
  const message = plainLine(rest, 300).replace(/\.$/, '');
  const agent = { name, login: message || 'sign in to its provider' };
  if (mark === 'LOGGED-OUT') return explain(agent, { trouble: 'login', message: '' });
  if (mark === 'OUT-OF-QUOTA') return explain(agent, { trouble: 'quota', message });
  const retryAfterMs = waitMs(message);
  return explain(agent, {
    trouble: 'rate-limit',
    message: retryAfterMs === undefined ? message : '',
    retryAfterMs,
  });
}

function waitMs(when: string): number | undefined {
  if (/^\d{1,9}(\.\d+)?$/.test(when)) return Math.ceil(Number(when) * 1000);
  // `Date.parse` alone would find a date in almost any words.
  const time = /^\d{4}-\d\d-\d\dT/.test(when) ? Date.parse(when) : Number.NaN;
  return Number.isNaN(time) ? undefined : Math.max(0, time - Date.now());
}
