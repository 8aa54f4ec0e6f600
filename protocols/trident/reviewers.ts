import type { Prompt } from 'enbanc';
import type { Sitting } from './proceeding.ts';
import { type Assessment, assessmentSchema, assessmentTestimony, type Terms } from './replies/assessment.ts';
import { type Phase, reviewOf } from './replies/parts.ts';
import { rulingSchema, rulingTestimony } from './replies/ruling.ts';
import type { Opinion } from './rules/decision.ts';
import { type Testimony, type Verdict, verdictOn } from './rules/verdict.ts';

/** The Discriminator's review, in the conversation that it keeps. */
export async function assess(
  { task, iteration, candidate }: Sitting,
  terms: Terms,
  brief: Prompt,
): Promise<{ assessment: Verdict; reply: Assessment }> {
  const reviewed = await iteration.review('discriminator', candidate, {
    job: `review-${terms.phase}`,
    brief,
    skills: task.design.skills,
    schema: assessmentSchema(terms),
    toReview: (reply) => reviewOf(verdictOn(assessmentTestimony(reply, terms))),
    citations: (reply) => reply.citations,
    dispensable: false,
  });
  if (!reviewed) throw new Error('A review of the Discriminator’s cannot be skipped.');
  const { reply, excused } = reviewed;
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
export async function consult(sitting: Sitting, call: Call): Promise<Opinion[]> {
  const seats = sitting.iteration.panel('arbiter').slice(call.isCalled ? 0 : 1);
  const heard = await Promise.all(seats.map(({ role }) => opinionOf(role, sitting, call)));
  const opinions = heard.filter((opinion) => opinion !== null);
  // A fresh Arbiter is not shown an earlier one's blockers, so even in the last round the Discriminator rules on those.
  if (call.sitsAlone && opinions.length > 0 && opinions.every(({ passed }) => passed)) {
    const job = { job: `review-${call.phase}`, rulesOn: isArbiter };
    await sitting.iteration.hearRulings('discriminator', sitting.candidate, job);
  }
  return opinions;
}

function isArbiter(role: string): boolean {
  return role === 'arbiter';
}

async function opinionOf(
  role: string,
  { task, iteration, candidate }: Sitting,
  { phase, sitsAlone, brief }: Call,
): Promise<Opinion | null> {
  const reviewed = await iteration.review(role, candidate, {
    job: `review-${phase}`,
    brief,
    skills: task.design.skills,
    schema: rulingSchema(task.design.visual, sitsAlone),
    toReview: (reply) => reviewOf(verdictOn(rulingTestimony(reply, phase))),
    dispensable: role !== 'arbiter',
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
