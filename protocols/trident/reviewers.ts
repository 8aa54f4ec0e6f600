import type { Prompt } from 'enbanc';
import type { Work } from './iteration.ts';
import { type Assessment, assessmentSchema, assessmentTestimony, type Terms } from './replies/assessment.ts';
import { type Phase, reviewOf } from './replies/parts.ts';
import { rulingSchema, rulingTestimony } from './replies/ruling.ts';
import type { Opinion } from './rules/decision.ts';
import { type Testimony, type Verdict, verdictOn } from './rules/verdict.ts';

/** The Discriminator's review, in the conversation that it keeps. */
export async function assess(
  { task, iteration, candidate }: Work,
  terms: Terms,
  brief: Prompt,
): Promise<{ assessment: Verdict; reply: Assessment }> {
  const { reply, excused } = await iteration.reviewBy('discriminator', candidate, brief, {
    job: `review-${terms.phase}`,
    skills: task.design.skills,
    reply: assessmentSchema(terms),
    toReview: (reply) => reviewOf(verdictOn(assessmentTestimony(reply, terms))),
    citations: (reply) => reply.citations,
  });
  return { reply, assessment: afterWaivers(assessmentTestimony(reply, terms), excused) };
}

interface Call {
  phase: Phase;
  /** Whether a trigger calls the Arbiter. A second opinion that the operator asked for is heard either way. */
  isCalled: boolean;
  /** The Discriminator takes no part. */
  sitsAlone?: boolean;
  brief: string;
}

/** The reviews of a fresh Arbiter and of any second opinions. */
export async function consult(work: Work, call: Call): Promise<Opinion[]> {
  const seats = work.iteration.panel('arbiter').slice(call.isCalled ? 0 : 1);
  const heard = await Promise.all(seats.map(({ role }) => opinionOf(role, work, call)));
  const opinions = heard.filter((opinion) => opinion !== null);
  // A fresh Arbiter is not shown an earlier one's blockers, so even in the last round the Discriminator rules on those.
  if (call.sitsAlone && opinions.length > 0 && opinions.every(({ passed }) => passed)) {
    const job = { job: `review-${call.phase}`, rulesOn: isArbiter };
    await work.iteration.hearRulings('discriminator', work.candidate, job);
  }
  return opinions;
}

function isArbiter(role: string): boolean {
  return role === 'arbiter';
}

async function opinionOf(
  role: string,
  { task, iteration, candidate }: Work,
  { phase, sitsAlone, brief }: Call,
): Promise<Opinion | null> {
  const reviewed = await iteration.reviewBy(role, candidate, () => brief, {
    job: `review-${phase}`,
    skills: task.design.skills,
    reply: rulingSchema(task.design.visual, sitsAlone),
    toReview: (reply) => reviewOf(verdictOn(rulingTestimony(reply, phase))),
    maySkip: role !== 'arbiter',
    rulesOn: (raiser) => role !== 'arbiter' || !isArbiter(raiser),
    overrules: role === 'arbiter',
  });
  if (!reviewed) return null;
  const { reply, excused } = reviewed;
  return {
    ...afterWaivers(rulingTestimony(reply, phase), excused),
    role,
    processQuality: reply.process_quality ?? null,
    asksForReset: /^\W*reset/i.test(reply.recommendation ?? ''),
  };
}

/** Scores are never edited. */
function afterWaivers(testimony: Testimony, isExcused: boolean): Verdict {
  return verdictOn(isExcused ? { ...testimony, approves: true } : testimony);
}
