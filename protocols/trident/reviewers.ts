import type { Prompt } from 'enbanc';
import type { Work } from './iteration.ts';
import { type Phase, reviewOf } from './replies/parts.ts';
import {
  type Assessment,
  arbiterSchema,
  arbiterVerdict,
  assessmentSchema,
  assessmentVerdict,
  type Expected,
} from './replies/reviews.ts';
import type { Opinion, Verdict } from './rules/gate.ts';

/** The Discriminator's review, in the conversation that it keeps. */
export async function assess(
  { task, iteration, candidate }: Work,
  expected: Expected,
  brief: Prompt,
): Promise<{ assessment: Verdict; reply: Assessment }> {
  const { reply, excused } = await iteration.reviewBy('discriminator', candidate, brief, {
    job: `review-${expected.phase}`,
    skills: task.design.skills,
    reply: assessmentSchema(expected),
    toReview: (reply) => reviewOf(assessmentVerdict(reply, expected)),
    citations: (reply) => reply.citations,
  });
  return { reply, assessment: assessmentVerdict(reply, expected, excused) };
}

interface Call {
  phase: Phase;
  /** Whether a trigger calls the Arbiter. A second opinion that the operator asked for is heard either way. */
  isCalled: boolean;
  /** It is round 3, where the Discriminator has no vote. */
  reviewsAlone?: boolean;
  brief: string;
}

/** The reviews of a fresh Arbiter and of any second opinions. */
export async function consult(work: Work, call: Call): Promise<Opinion[]> {
  const seats = work.iteration.panel('arbiter').slice(call.isCalled ? 0 : 1);
  const heard = await Promise.all(seats.map(({ role }) => opinionOf(role, work, call)));
  const opinions = heard.filter((opinion) => opinion !== null);
  // A fresh Arbiter is not shown an earlier one's blockers, so even in the last round the Discriminator rules on those.
  if (call.reviewsAlone && opinions.length > 0 && opinions.every(({ passed }) => passed)) {
    const job = { job: `review-${call.phase}`, rulesOn: isArbiter };
    await work.iteration.hearRulings('discriminator', work.candidate, job);
  }
  return opinions;
}

async function opinionOf(
  role: string,
  { task, iteration, candidate }: Work,
  { phase, reviewsAlone, brief }: Call,
): Promise<Opinion | null> {
  const reviewed = await iteration.reviewBy(role, candidate, () => brief, {
    job: `review-${phase}`,
    skills: task.design.skills,
    reply: arbiterSchema(task.design.visual, reviewsAlone),
    toReview: (reply) => reviewOf(arbiterVerdict(reply, phase)),
    maySkip: role !== 'arbiter',
    // The Arbiter must not see what earlier Arbiters raised. A second opinion sees every blocker.
    rulesOn: (raiser) => role !== 'arbiter' || !isArbiter(raiser),
    overrules: role === 'arbiter',
  });
  if (!reviewed) return null;
  const { reply, excused } = reviewed;
  return {
    ...arbiterVerdict(reply, phase, excused),
    role,
    processQuality: reply.process_quality ?? null,
    asksForReset: /^\W*reset/i.test(reply.recommendation ?? ''),
  };
}

function isArbiter(role: string): boolean {
  return role === 'arbiter';
}
