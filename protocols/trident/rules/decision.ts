import type { Decision } from 'enbanc';
import { scored } from './dimensions.ts';
import { mustFix, type Verdict } from './verdict.ts';

/** The verdict of the Arbiter, or of a second opinion that sits beside it. */
export interface Opinion extends Verdict {
  role: string;
  processQuality: number | null;
  /** It would have the Discriminator start afresh, which is for the operator to do. */
  asksForReset: boolean;
}

/** All that the reviewers said of one design version or one submission. */
export interface Hearing {
  /** The Discriminator's. Null in round 3, where it takes no part. */
  assessment: Verdict | null;
  opinions: Opinion[];
  /** A check is red, which outranks every score. */
  isRed?: boolean;
}

/** Only an Arbiter can approve, and it cannot approve what the Discriminator's scores block. */
export function isApproved(hearing: Hearing): boolean {
  return !hearing.isRed && hearing.opinions.length > 0 && verdictsOf(hearing).every(({ passed }) => passed);
}

export function verdictsOf({ assessment, opinions }: Hearing): Verdict[] {
  return assessment ? [assessment, ...opinions] : opinions;
}

/** The gate's answer, in the form that the engine and the screens take. `strikes` is null in design. */
export function decide(hearing: Hearing, strikes: number | null): Decision {
  const { opinions } = hearing;
  const verdicts = verdictsOf(hearing);
  const scores = verdicts.flatMap((verdict) => scored(verdict.scores)).map(({ score }) => score);
  return {
    passed: isApproved(hearing),
    ...grounds(hearing),
    dissent: new Set(verdicts.map(({ passed }) => passed)).size > 1,
    // The lowest decides. A design has none: it is not in the files, so it ranks no candidate.
    score: strikes !== null && scores.length > 0 ? Math.min(...scores) : null,
    measures: [],
    counts: [
      ...(strikes === null ? [] : [{ name: 'strikes', value: strikes, limit: 3 }]),
      { name: 'must-fix open', value: verdicts.flatMap(mustFix).length, limit: null },
    ],
    warnings: opinions
      .filter(({ asksForReset }) => asksForReset)
      .map(({ role }) => `${role} asks for a new Discriminator. Reassign the role to start one afresh.`),
  };
}

function grounds({ assessment, opinions }: Hearing): Pick<Decision, 'reason' | 'explanation'> {
  const explain = ({ objections }: Verdict): string => objections.map(({ text }) => text).join('; ');
  const [objection] = assessment?.objections ?? [];
  if (assessment && objection) return { reason: objection.reason, explanation: explain(assessment) };

  const refusal = opinions.find(({ passed }) => !passed);
  if (refusal) {
    const reason = refusal.level === 3 ? 'unverified' : 'arbiter_refused';
    return { reason, explanation: `${refusal.role} refuses: ${explain(refusal)}` };
  }
  if (opinions.length === 0) return { reason: 'unconfirmed', explanation: 'no Arbiter has confirmed it' };
  const explanation = assessment
    ? 'the Discriminator passes it and the Arbiter agrees'
    : 'the Arbiter approves';
  return { reason: null, explanation };
}
