import { citeFinding, raisedIn } from './findings/ledger.ts';
import type { PlannedSkill } from './plan.ts';
import authorPrompt from './prompts/author.md';
import prefacePrompt from './prompts/preface.md';
import reviewerPrompt from './prompts/reviewer.md';
import { judgedIterations } from './queries.ts';
import type { Note, RunState } from './state.ts';
import { correctionFor } from './steps/setbacks.ts';
import { fenced, fill } from './template.ts';
import type { Candidate, Seat } from './vocabulary.ts';

/** A judge gets every alteration by name, and this many as a hunk. The diff has the rest. */
const MOST_HUNKS = 10;

export interface PrefaceInput {
  seat: Seat;
  key: string;
  notes: Note[];
  /** Those whose text goes into the brief. */
  skills: PlannedSkill[];
  /** What a reviewer is to judge. */
  candidate: Candidate | null;
}

/** What the supervisor puts before every protocol's brief. It is empty when there is nothing to say. */
export function preface(state: RunState, { seat, key, notes, skills, candidate }: PrefaceInput): string {
  const waivers = [...state.waivers.values()].map(({ finding, reason }) => ({
    finding: citeFinding(finding),
    reason,
  }));
  const general = fill(prefacePrompt, {
    skills,
    notes,
    correction: correctionFor(state.setbacks.get(key) ?? []),
    advice: state.lastTurns.get(seat.role)?.ended?.undeliveredAdvice ?? [],
  });
  if (!candidate) return general + fill(authorPrompt, { waivers, unverified: unverifiedFindings(state) });

  const tampering = candidate.tampering.map(({ id, path, summary, hunk }, index) => ({
    path,
    summary,
    allowed: state.allowed.has(id),
    hunk: index < MOST_HUNKS ? fenced(hunk, 'diff') : '',
  }));
  return general + fill(reviewerPrompt, { waivers, tampering });
}

function unverifiedFindings(state: RunState): { finding: string; why: string }[] {
  const judged = judgedIterations(state).at(-1);
  return (judged ? raisedIn(judged) : []).flatMap(({ finding }) =>
    finding.unverified ? { finding: citeFinding(finding), why: finding.unverified } : [],
  );
}
