import { listed } from '../base/quantities.ts';
import type { Decision, Review } from '../engine/run.ts';

/** Passes the work only if every review approves it. With no review it fails, since silence never means yes. */
export function unanimous(reviews: Review<unknown>[]): Decision {
  if (reviews.length === 0)
    return { passed: false, reason: 'not_reviewed', explanation: 'nobody has reviewed it' };
  const refusing = reviews.filter(({ passed }) => !passed).map(({ role }) => role);
  const scores = reviews.flatMap(({ score }) => score ?? []);
  const score = scores.length > 0 ? scores.reduce((sum, each) => sum + each) / scores.length : null;
  if (refusing.length > 0)
    return { passed: false, explanation: `not approved by ${listed(refusing)}`, score };
  const reviewed = reviews.map(({ candidate }) => candidate);
  return {
    passed: true,
    explanation: `approved by ${listed(reviews.map(({ role }) => role))}`,
    score,
    reviewed,
  };
}
