import { type Finding, prose } from 'enbanc';
import { PASS_MARK, type Scores, scored } from './dimensions.ts';

/** 1: ran it. 2: inspected another's logs. 3: only read it. */
export type Level = 1 | 2 | 3;

const TESTABILITY_CEILINGS: Record<Level, number> = { 1: 10, 2: 9, 3: 8 };

/** A blocking issue is a MUST FIX, and any other is NICE TO HAVE. */
export type Issue = Finding & { dimension?: string };

/** What a reviewer said, in the terms that both reviewers share. */
export interface Testimony {
  scores: Scores;
  issues: Issue[];
  /** False if its own word was a refusal. */
  approves: boolean;
  /** Null for a design, which has nothing to run. */
  level: Level | null;
  summary: string;
}

export interface Objection {
  reason: 'unverified' | 'low_score' | 'must_fix' | 'refused';
  text: string;
}

export interface Verdict extends Testimony {
  passed: boolean;
  /** Why it does not pass, the weightiest first. */
  objections: Objection[];
}

/** The gate on one review. Nothing is averaged, and an approving word outweighs no score and no issue. */
export function verdictOn(testimony: Testimony): Verdict {
  const capped = { ...testimony, scores: underCeiling(testimony) };
  const objections = objectionsTo(capped);
  return { ...capped, objections, passed: objections.length === 0 };
}

export function mustFix({ issues }: Pick<Testimony, 'issues'>): Issue[] {
  return issues.filter(({ blocking }) => blocking);
}

function underCeiling({ scores, level }: Testimony): Scores {
  if (level === null || scores.testability === undefined) return scores;
  return { ...scores, testability: Math.min(scores.testability, TESTABILITY_CEILINGS[level]) };
}

function objectionsTo(testimony: Testimony): Objection[] {
  const low = scored(testimony.scores)
    .filter(({ score }) => score < PASS_MARK)
    .sort((one, other) => one.score - other.score)
    .map(({ name, score }) => `${name} ${score} < ${PASS_MARK}`);
  const open = mustFix(testimony).length;

  const objections: Objection[] = [];
  if (testimony.level === 3) objections.push({ reason: 'unverified', text: 'unverified (level 3)' });
  if (low.length > 0) objections.push({ reason: 'low_score', text: low.join(', ') });
  if (open > 0)
    objections.push({ reason: 'must_fix', text: `${prose.counted(open, 'must-fix issue')} open` });
  if (!testimony.approves && objections.length === 0) {
    objections.push({ reason: 'refused', text: testimony.summary || 'it gave no approval' });
  }
  return objections;
}
