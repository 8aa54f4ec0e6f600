import { type Decision, type Finding, prose } from 'enbanc';
import { PASS_MARK, type Scores, scored } from './dimensions.ts';

/** How a reviewer verified code. 1: ran it. 2: inspected logs of a run. 3: only read it. */
type Level = 1 | 2 | 3;

const TESTABILITY_CEILINGS: Record<Level, number> = { 1: 10, 2: 9, 3: 8 };

/** A blocking issue is a MUST FIX, and any other is NICE TO HAVE. */
export type Issue = Finding & { dimension?: string };

/** What a reviewer said, before the rules are applied to it. Both reviewers' replies come to this. */
export interface RawVerdict {
  scores: Scores;
  issues: Issue[];
  /** False if the reviewer's own verdict word was a refusal. */
  approves: boolean;
  /** Null for a design, which has nothing to run. */
  level: Level | null;
  summary: string;
}

interface Objection {
  reason: 'unverified' | 'low_score' | 'must_fix' | 'refused';
  text: string;
}

export interface Verdict extends RawVerdict {
  passed: boolean;
  /** Why the review does not pass, the most serious first. */
  objections: Objection[];
}

/** The verdict of the Arbiter, or of a second opinion that the operator has added. */
export interface Opinion extends Verdict {
  role: string;
  processQuality: number | null;
  /** The Arbiter wants a new Discriminator. Only the operator can replace one. */
  asksForReset: boolean;
}

/** All that the reviewers said of one design version or one submission. */
export interface Reviews {
  /** The Discriminator's verdict. Null in round 3, where it has no vote. */
  assessment: Verdict | null;
  opinions: Opinion[];
  /** A check is red. The engine fails the gate for that; here it counts as a refusal toward the strikes. */
  isRed?: boolean;
}

export interface Limits {
  maxVersions: number;
  /** In each of rounds 1 and 2. */
  maxArbiterFails: number;
  /** Revisions in a row that come no nearer to the gate. */
  maxStalls: number;
}

/** Why the loop stops to ask the operator. */
export interface Impasse {
  kind: 'versions' | 'stall' | 'unverified' | 'refusals' | 'third-strike';
  text: string;
}

/** Trident's decision for the gate. `strikes` is null in design. */
export function decide(reviews: Reviews, strikes: number | null): Decision {
  const { opinions } = reviews;
  const verdicts = verdictsOf(reviews);
  const scores = verdicts.flatMap((verdict) => scored(verdict.scores)).map(({ score }) => score);
  return {
    passed: isApproved(reviews),
    ...grounds(reviews),
    dissent: new Set(verdicts.map(({ passed }) => passed)).size > 1,
    // The engine ranks candidates by this score. A design is not in the files, so it gets none.
    score: strikes !== null && scores.length > 0 ? Math.min(...scores) : null,
    counts: [
      ...(strikes === null ? [] : [{ name: 'strikes', value: strikes, limit: 3 }]),
      { name: 'must-fix open', value: verdicts.flatMap(mustFix).length, limit: null },
    ],
    warnings: opinions
      .filter(({ asksForReset }) => asksForReset)
      .map(({ role }) => `${role} asks for a new Discriminator. Reassign the role to start one afresh.`),
  };
}

/** Applies the rules to one review. Nothing is averaged, and a low score or a must-fix fails it whatever its verdict word. */
export function verdictOn(raw: RawVerdict): Verdict {
  const capped = { ...raw, scores: underCeiling(raw) };
  const objections = objectionsTo(capped);
  return { ...capped, objections, passed: objections.length === 0 };
}

export function mustFix({ issues }: Pick<RawVerdict, 'issues'>): Issue[] {
  return issues.filter(({ blocking }) => blocking);
}

/** Only an Arbiter can approve, and it cannot approve what the Discriminator's scores block. */
export function isApproved(reviews: Reviews): boolean {
  return !reviews.isRed && reviews.opinions.length > 0 && verdictsOf(reviews).every(({ passed }) => passed);
}

export function verdictsOf({ assessment, opinions }: Reviews): Verdict[] {
  return assessment ? [assessment, ...opinions] : opinions;
}

function grounds({ assessment, opinions }: Reviews): Pick<Decision, 'reason' | 'explanation'> {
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

function underCeiling({ scores, level }: RawVerdict): Scores {
  if (level === null || scores.testability === undefined) return scores;
  return { ...scores, testability: Math.min(scores.testability, TESTABILITY_CEILINGS[level]) };
}

function objectionsTo(raw: RawVerdict): Objection[] {
  const low = scored(raw.scores)
    .filter(({ score }) => score < PASS_MARK)
    .sort((one, other) => one.score - other.score)
    .map(({ name, score }) => `${name} ${score} < ${PASS_MARK}`);
  const open = mustFix(raw).length;

  const objections: Objection[] = [];
  if (raw.level === 3) objections.push({ reason: 'unverified', text: 'unverified (level 3)' });
  if (low.length > 0) objections.push({ reason: 'low_score', text: low.join(', ') });
  if (open > 0)
    objections.push({ reason: 'must_fix', text: `${prose.counted(open, 'must-fix issue')} open` });
  if (!raw.approves && objections.length === 0) {
    objections.push({ reason: 'refused', text: raw.summary || 'it gave no approval' });
  }
  return objections;
}
