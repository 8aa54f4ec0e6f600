import { listed } from '../../../base/quantities.ts';
import { fenced, fill } from '../../../base/template.ts';
import type { LedgerEntry } from '../../findings/hearing.ts';
import { citeFinding, openBlockers, openFindings, raisedIn } from '../../findings/ledger.ts';
import { ENBANC, OPERATOR } from '../../findings/own-findings.ts';
import { hasRedProof, standingProofs } from '../../findings/proofs.ts';
import { labelOf } from '../../findings/subject.ts';
import { evidenceLines } from '../../gate/evidence-lines.ts';
import { recurrences } from '../../gate/warnings.ts';
import type { PlannedSkill } from '../../plan.ts';
import { CONFLICT_SIDES } from '../../ports.ts';
import authorPrompt from '../../prompts/author.md';
import closingPrompt from '../../prompts/closing.md';
import mergePrompt from '../../prompts/merge.md';
import prefacePrompt from '../../prompts/preface.md';
import reviewerPrompt from '../../prompts/reviewer.md';
import { amendedRunKey, judgedIterations, redChecks, reviewsOfPart } from '../../state/queries.ts';
import type { IterationRecord, Note, RunState } from '../../state/state.ts';
import type { Candidate, Seat, SideWorktree } from '../../vocabulary.ts';
import { additionsFor, isAddition } from '../notes.ts';
import { correctionFor } from '../retry.ts';
import { checkViews } from './views.ts';

/** A judge gets every alteration by name, and this many as a hunk. The diff has the rest. */
const MOST_HUNKS = 10;
const MOST_LACKING = 20;

export interface Briefing {
  seat: Seat;
  key: string;
  notes: Note[];
  /** Those whose text goes into the brief. */
  skills: PlannedSkill[];
  /** What a reviewer is to judge. */
  candidate: Candidate | null;
  /** The ignored paths that its copy has not got. Null outside a copy. */
  lacks: string[] | null;
  /** The open blockers that a reviewer is to rule on. */
  referrals: LedgerEntry[];
  repliesInJson: boolean;
  /** It can run commands, and the form of its reply has a place for a proof. */
  asksForProofs: boolean;
  /** Where the role can read the project's guides, and the whole patch. */
  guides: string[];
  patchFile: string | null;
  /** The fork that it works in, away from the checkout. */
  worktree: SideWorktree | null;
}

/** A protocol's brief, between what the supervisor has to say before it and after it. */
export function wholeBrief(state: RunState, briefing: Briefing, brief: string): string {
  const { seat, key, notes, skills, candidate, referrals, repliesInJson, guides, patchFile } = briefing;
  const preface = fill(prefacePrompt, {
    skills,
    additions: additionsFor(state, seat),
    notes: notes.filter((note) => !isAddition(state, note)),
    focus: seat.focus,
    correction: correctionFor(state.setbacks.get(key) ?? []),
    advice: state.lastTurns.get(seat.role)?.ended?.undeliveredAdvice ?? [],
  });
  const closing = fill(closingPrompt, {
    guides,
    patchFile,
    referrals: referrals.map(({ finding }) => citeFinding(finding)),
    hasOwnFindings: referrals.some(({ holders }) => holders.includes(ENBANC)),
    hasComments: referrals.some(({ holders }) => holders.includes(OPERATOR)),
    repliesInJson,
    asksForProofs: briefing.asksForProofs,
    isAuthor: seat.part === 'author',
  });
  const forPart = candidate ? forReviewer(state, candidate, briefing) : forAuthor(state, briefing);
  return `${preface}${afterMerge(state, seat)}${forPart}${brief.trimEnd()}\n\n${closing}`;
}

/** Judges are told too, since the change that they see has become a part of the merge. */
function afterMerge({ tasks }: RunState, { task = '' }: Seat): string {
  const merge = tasks.get(task)?.merges.at(-1);
  if (!merge) return '';
  const red = checkViews({ checks: redChecks(merge) });
  return fill(mergePrompt, { ...CONFLICT_SIDES, conflicts: merge.conflicts, red });
}

function forAuthor(state: RunState, { seat, worktree }: Briefing): string {
  const isAside = worktree !== null;
  const judged = isAside ? undefined : judgedIterations(state).at(-1);
  const last = worktree ? lastInFork(state, worktree) : judged;
  const raised = last ? raisedIn(last) : [];
  // The protocol's brief has the last candidate's red checks, and the findings of its reviews.
  const blockers = (last?.subject ? openBlockers(state, last.subject) : []).filter(
    ({ finding }) => !(last?.candidate && hasRedProof(last.candidate, finding.id)),
  );
  const stillOpen = blockers.filter(
    ({ finding: { id }, holders }) =>
      !holders.includes(OPERATOR) && !raised.some(({ finding }) => finding.id === id),
  );
  const isOwn = ({ subject }: LedgerEntry): boolean =>
    isAside ? labelOf(subject) === seat.task : subject.part === null;
  const comments = (state.comments.length === 0 ? [] : openFindings(state)).filter(
    (entry) => entry.holders.includes(OPERATOR) && isOwn(entry),
  );
  return fill(authorPrompt, {
    waivers: waiverViews(state),
    isAmended: !isAside && state.steps.has(amendedRunKey(1)),
    hasMoved:
      !isAside && state.pick !== null && !state.turns.some(({ role, ended }) => role === seat.role && ended),
    refusal: state.commitRefusals.slice(-1).map((check) => ({ ...check, output: fenced(check.output) })),
    unverified: raised.flatMap(({ finding }) =>
      finding.unverified ? { finding: citeFinding(finding), why: finding.unverified } : [],
    ),
    comments: comments.map(({ finding }) => citeFinding(finding)),
    stillOpen: stillOpen.map(({ finding }) => citeFinding(finding)),
    proofs: standingProofs(blockers).map(({ output }) => fenced(output)),
    recurrences: judged?.candidate && !judged.gate.passed ? recurrences(state, judged.candidate) : [],
  });
}

function lastInFork(
  state: RunState,
  { name }: SideWorktree,
): Pick<IterationRecord, 'candidate' | 'subject' | 'reviews'> | undefined {
  const candidate = state.forkWork.get(name)?.at(-1);
  return (
    candidate && {
      candidate,
      subject: state.subjects.get(candidate.key) ?? null,
      reviews: new Map(reviewsOfPart(state, candidate.key)),
    }
  );
}

function forReviewer(state: RunState, candidate: Candidate, { lacks }: Briefing): string {
  return fill(reviewerPrompt, {
    waivers: waiverViews(state),
    tampering: candidate.tampering.map(({ id, path, summary, hunk }, index) => ({
      path,
      summary,
      allowed: state.allowed.has(id),
      hunk: index < MOST_HUNKS ? fenced(hunk, 'diff') : '',
    })),
    evidence: evidenceLines(candidate),
    lacks: listed(lacks ?? [], MOST_LACKING),
    redInCopies: lacks ? (state.baseline?.redInCopies ?? []) : [],
    hasUpstream: candidate.base !== undefined && !candidate.hasOwnBase && !('key' in candidate),
  });
}

function waiverViews({ waivers }: RunState): object[] {
  return [...waivers.values()].map(({ finding, reason, isFalse }) => ({
    finding: citeFinding(finding),
    reason,
    isFalse,
  }));
}
