import type { Gate, Label, Round, Run } from 'enbanc';
import { implementBrief, type Submission } from './briefs/generator.ts';
import { arbiterCodeBrief, discriminatorCodeBrief } from './briefs/reviewers.ts';
import { conclude, save, stamp, today, type Work } from './iteration.ts';
import { completionReport } from './reports.ts';
import { assess, consult } from './reviewers.ts';
import { decide, type Hearing } from './rules/decision.ts';
import { applyImpasse } from './rules/impasse.ts';
import { advance, isStruckOut, LAST_ROUND, type Standing, strikesUsed } from './rules/strikes.ts';
import { callsArbiter } from './rules/triggers.ts';
import type { Settings } from './settings.ts';
import {
  enterApplyRuling,
  enterCodeHearing,
  enterReturn,
  enterSubmission,
  openRound,
} from './task/apply-entries.ts';
import { verdictsIn } from './task/apply-log.ts';
import type { Task } from './task/task.ts';

/** The gate that passed, or how the operator gave this attempt up. */
type Applied = Gate | 'restart-apply' | 'return-to-design';

/** Three Strikes: two rounds before the Discriminator, a last one before the Arbiter, then the operator. */
export async function apply(run: Run, { task, limits }: Settings): Promise<Applied> {
  let standing = standingOf(task);
  let needsWork = standing.round < LAST_ROUND || (standing.refusals > 0 && !isStruckOut(standing));
  const earlier: Submission[] = [];

  for (;;) {
    const { round } = standing;
    const iteration = await run.round(labelOf(round, earlier));
    openRound(task, round, await iteration.step('date', today));
    await save(iteration, task);
    const account: string | null = needsWork ? await implement(iteration, task, standing, earlier) : null;

    const work = { task, iteration, candidate: await iteration.candidate() };
    enterSubmission(task, work.candidate, account);
    const hearing = await review(work, round, account, earlier);
    standing = advance(standing, hearing);

    const impasse = applyImpasse(standing, hearing, limits);
    const { gate, choice, ruling } = await conclude(work, decide(hearing, strikesUsed(standing)), impasse);
    enterApplyRuling(task, ruling);
    earlier.push({ round, account, candidate: work.candidate, hearing, ruling });

    if (gate.passed) {
      task.design.status = 'done';
      await save(iteration, task);
      await iteration.report(completionReport(task, earlier));
      return gate;
    }
    if (choice === 'return-to-design' || choice === 'restart-apply') {
      enterReturn(task, hearing, ruling);
      return choice;
    }
    // The last round opens with a review of the work as it stands.
    const opensLastRound = standing.round === LAST_ROUND && round < LAST_ROUND;
    needsWork = !opensLastRound && choice !== 'fix-by-hand';
  }
}

/** Stopping and applying again wins back neither a strike nor a fix. */
function standingOf({ design, applyLog }: Task): Standing {
  const rounds = design.status === 'implementing' ? (applyLog?.rounds ?? []) : [];
  const refusals = verdictsIn(rounds.at(-1) ?? '').filter((verdict) => verdict === 'Arbiter FAIL');
  return { round: rounds.length || 1, refusals: refusals.length };
}

function implement(iteration: Round, task: Task, standing: Standing, earlier: Submission[]): Promise<string> {
  const brief = implementBrief({ task, checks: iteration.checks, standing, earlier });
  return iteration.turn('generator', () => brief, { job: 'implement', skills: task.design.skills });
}

async function review(
  work: Work,
  round: number,
  account: string | null,
  earlier: Submission[],
): Promise<Hearing> {
  const { task, candidate } = work;
  const previous = earlier.at(-1)?.hearing.assessment ?? null;
  const terms = {
    phase: 'code',
    visual: task.design.visual,
    previousScores: previous?.scores ?? null,
  } as const;
  const assessed =
    round === LAST_ROUND
      ? null
      : await assess(work, terms, ({ isFresh }) =>
          discriminatorCodeBrief({ task, candidate, round, previous, account, isFresh }),
        );
  const assessment = assessed?.assessment ?? null;

  const isRed = !candidate.green;
  const isCalled = callsArbiter(assessment, isRed) && work.iteration.isWorthJudging(candidate);
  const brief = arbiterCodeBrief({ task, candidate, round, assessment, earlier });
  const opinions = await consult(work, { phase: 'code', isCalled, sitsAlone: !assessment, brief });
  const hearing = { assessment, isRed, opinions };

  enterCodeHearing(task, candidate, hearing, assessed?.reply.knowledge ?? {}, await stamp(work));
  return hearing;
}

function labelOf(round: number, earlier: Submission[]): Label {
  const attempt = earlier.filter((submission) => submission.round === round).length + 1;
  if (attempt === 1) return { name: `round ${round}`, short: `r${round}` };
  return { name: `round ${round}, try ${attempt}`, short: `r${round}.${attempt}` };
}
