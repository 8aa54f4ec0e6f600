import { citeFinding, raisedIn } from './findings/ledger.ts';
import type { PlannedSkill } from './plan.ts';
import authorPrompt from './prompts/author.md';
import prefacePrompt from './prompts/preface.md';
import reviewerPrompt from './prompts/reviewer.md';
import { listed } from './quantities.ts';
import { judgedIterations } from './queries.ts';
import type { Note, RunState } from './state.ts';
import { correctionFor } from './steps/setbacks.ts';
import { fenced, fill } from './template.ts';
import type { Candidate, Seat } from './vocabulary.ts';

/** A judge gets every alteration by name, and this many as a hunk. The diff has the rest. */
const MOST_HUNKS = 10;
const MOST_LACKING = 20;

export interface PrefaceInput {
  seat: Seat;
  key: string;
  notes: Note[];
  /** Those whose text goes into the brief. */
  skills: PlannedSkill[];
  /** What a reviewer is to judge. */
  candidate: Candidate | null;
  /** The ignored paths that its copy has not got. Null outside a copy. */
  lacks: string[] | null;
}

/** What the supervisor puts before every protocol's brief. It is empty when there is nothing to say. */
export function preface(
  state: RunState,
  { seat, key, notes, skills, candidate, lacks }: PrefaceInput,
): string {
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
  if (!candidate) {
    const refusal = state.commitRefusals
      .slice(-1)
      .map((check) => ({ ...check, output: fenced(check.output) }));
    return general + fill(authorPrompt, { waivers, refusal, unverified: unverifiedFindings(state) });
  }

  const tampering = candidate.tampering.map(({ id, path, summary, hunk }, index) => ({
    path,
    summary,
    allowed: state.allowed.has(id),
    hunk: index < MOST_HUNKS ? fenced(hunk, 'diff') : '',
  }));
  return (
    general +
    fill(reviewerPrompt, {
      waivers,
      tampering,
      lacks: listed(lacks ?? [], MOST_LACKING),
      redInCopies: lacks ? (state.baseline?.redInCopies ?? []) : [],
      hasUpstream: candidate.base !== undefined && !('key' in candidate),
    })
  );
}

function unverifiedFindings(state: RunState): { finding: string; why: string }[] {
  const judged = judgedIterations(state).at(-1);
  return (judged ? raisedIn(judged) : []).flatMap(({ finding }) =>
    finding.unverified ? { finding: citeFinding(finding), why: finding.unverified } : [],
  );
}
