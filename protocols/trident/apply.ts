import type { Gate, Label, Round, Run } from 'enbanc';
import { arbiterCodeBrief, discriminatorCodeBrief, implementBrief } from './briefs.ts';
import { conclude, save, stamp, today, type Work } from './iteration.ts';
import { completionReport } from './reports.ts';
import { assess, consult } from './reviewers.ts';
import { decide, type Reviews } from './rules/gate.ts';
import {
  advance,
  applyImpasse,
  callsArbiter,
  isStruckOut,
  LAST_ROUND,
  type RoundState,
  type Submission,
  strikesUsed,
} from './rules/strikes.ts';
import type { Settings } from './setup.ts';
import {
  openRound,
  recordApplyNote,
  recordCodeReviews,
  recordGivingUp,
  recordSubmission,
  verdictsIn,
} from './task/apply-log.ts';
import type { Task } from './task/task.ts';

/** The gate that passed, or how the operator gave this attempt up. */
type Applied = Gate | 'restart-apply' | 'return-to-design';

/** Three Strikes: the Discriminator reviews two rounds and the Arbiter a third. Then the operator decides. */
export async function apply(run: Run, { task, limits }: Settings): Promise<Applied> {
  let state = stateOf(task);
  let needsWork = state.round < LAST_ROUND || (state.refusals > 0 && !isStruckOut(state));
  const earlier: Submission[] = [];

  for (;;) {
    const { round } = state;
    const iteration = await run.round(labelOf(round, earlier));
    iteration.showPipeline(stagesOf(round, needsWork));
    openRound(task, round, await iteration.step('date', today));
    await save(iteration, task);
    const account: string | null = needsWork ? await implement(iteration, task, state, earlier) : null;

    const work = { task, iteration, candidate: await iteration.candidate() };
    recordSubmission(task, work.candidate, account);
    const reviews = await review(work, round, account, earlier);
    state = advance(state, reviews);

    const impasse = applyImpasse(state, reviews, limits);
    const { gate, choice, operatorNote } = await conclude(work, decide(reviews, strikesUsed(state)), impasse);
    recordApplyNote(task, operatorNote);
    earlier.push({ round, account, candidate: work.candidate, reviews, operatorNote });

    if (gate.passed) {
      task.design.status = 'done';
      await save(iteration, task);
      await iteration.report(completionReport(task, earlier));
      return gate;
    }
    if (choice === 'return-to-design' || choice === 'restart-apply') {
      recordGivingUp(task, reviews, operatorNote);
      return choice;
    }
    // The last round opens with a review of the work as it stands.
    const opensLastRound = state.round === LAST_ROUND && round < LAST_ROUND;
    needsWork = !opensLastRound && choice !== 'fix-by-hand';
  }
}

/** Reads the round and its refusals from `apply-log.md`, so that stopping and applying again resets neither. */
function stateOf({ design, applyLog }: Task): RoundState {
  const rounds = design.status === 'implementing' ? (applyLog?.rounds ?? []) : [];
  const refusals = verdictsIn(rounds.at(-1) ?? '').filter((verdict) => verdict === 'Arbiter FAIL');
  return { round: rounds.length || 1, refusals: refusals.length };
}

function implement(iteration: Round, task: Task, state: RoundState, earlier: Submission[]): Promise<string> {
  const brief = implementBrief({ task, checks: iteration.checks, state, earlier });
  return iteration.turn('generator', () => brief, { job: 'implement', skills: task.design.skills });
}

async function review(
  work: Work,
  round: number,
  account: string | null,
  earlier: Submission[],
): Promise<Reviews> {
  const { task, candidate } = work;
  const previous = earlier.at(-1)?.reviews.assessment ?? null;
  const expected = {
    phase: 'code',
    visual: task.design.visual,
    previousScores: previous?.scores ?? null,
  } as const;
  const assessed =
    round === LAST_ROUND
      ? null
      : await assess(work, expected, ({ isFresh }) =>
          discriminatorCodeBrief({ task, candidate, round, previous, account, isFresh }),
        );
  const assessment = assessed?.assessment ?? null;

  const isRed = !candidate.green;
  const isCalled = callsArbiter(assessment, isRed) && work.iteration.isWorthJudging(candidate);
  const brief = arbiterCodeBrief({ task, candidate, round, assessment, earlier });
  const opinions = await consult(work, { phase: 'code', isCalled, reviewsAlone: !assessment, brief });
  const reviews = { assessment, isRed, opinions };

  recordCodeReviews(task, candidate, reviews, assessed?.reply.knowledge ?? {}, await stamp(work));
  return reviews;
}

/** The last round is the Arbiter's alone, and it may open with a review of the work as it stands. */
function stagesOf(round: number, needsWork: boolean): string[] {
  const author = needsWork ? ['generator'] : [];
  const critic = round === LAST_ROUND ? [] : ['discriminator'];
  return [...author, 'checks', ...critic, 'arbiter', 'gate'];
}

function labelOf(round: number, earlier: Submission[]): Label {
  const attempt = earlier.filter((submission) => submission.round === round).length + 1;
  if (attempt === 1) return { name: `round ${round}`, short: `r${round}` };
  return { name: `round ${round}, try ${attempt}`, short: `r${round}.${attempt}` };
}
