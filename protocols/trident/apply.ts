import { type Label, prompts } from 'enbanc';
import { implementBrief, type Submission } from './briefs/generator.ts';
import { arbiterCodeBrief, discriminatorCodeBrief } from './briefs/reviewers.ts';
import { conclude } from './conclusion.ts';
import { type Proceeding, type Sitting, save, stamp } from './proceeding.ts';
import { completionReport } from './reports.ts';
import { assess, consult } from './reviewers.ts';
import { decide, type Hearing } from './rules/decision.ts';
import { applyImpasse } from './rules/impasse.ts';
import { advance, isStruckOut, LAST_ROUND, type Standing, strikesUsed } from './rules/strikes.ts';
import { callsArbiter } from './rules/triggers.ts';
import {
  enterApplyRuling,
  enterCodeHearing,
  enterReturn,
  enterSubmission,
  openRound,
} from './task/apply-entries.ts';

import { verdictsIn } from './task/apply-log.ts';
import type { Task } from './task/task.ts';

export type Applied = 'accepted' | 'overridden' | 'restart-apply' | 'return-to-design';

/** Three Strikes: two rounds before the Discriminator, a last one before the Arbiter, then the operator. */
export async function apply(proceeding: Proceeding): Promise<Applied> {
  const { run, task, limits } = proceeding;
  let standing = standingOf(task);
  let needsWork = standing.round < LAST_ROUND || (standing.refusals > 0 && !isStruckOut(standing));
  const earlier: Submission[] = [];

  for (;;) {
    const { round } = standing;
    const iteration = await run.begin(labelOf(round, earlier));
    openRound(task, round, await run.today(`${iteration.number}/date`));
    await save(proceeding, `${iteration.number}/begun`);
    const account: string | null = needsWork
      ? await implement(proceeding, iteration, standing, earlier)
      : null;

    const sitting = { ...proceeding, iteration, candidate: await iteration.examine(account ?? '') };
    enterSubmission(task, sitting.candidate, account);
    const hearing = await hear(sitting, round, account, earlier);
    standing = advance(standing, hearing);

    const impasse = applyImpasse(standing, hearing, limits);
    const { gate, choice, ruling } = await conclude(sitting, decide(hearing, strikesUsed(standing)), impasse);
    enterApplyRuling(task, ruling);
    earlier.push({ round, account, candidate: sitting.candidate, hearing, ruling });

    if (gate.passed) {
      task.design.status = 'done';
      await save(proceeding, `${iteration.number}/done`);
      await run.announce(`${iteration.number}/report`, completionReport(task, earlier));
      return gate.override ? 'overridden' : 'accepted';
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

function implement(
  { run, task }: Proceeding,
  iteration: Iteration,
  standing: Standing,
  earlier: Submission[],
): Promise<string> {
  const brief = implementBrief({ task, checks: run.checks, standing, earlier });
  return iteration.work('generator', { job: 'implement', brief, skills: task.design.skills });
}

async function hear(
  sitting: Sitting,
  round: number,
  account: string | null,
  earlier: Submission[],
): Promise<Hearing> {
  const { task, candidate } = sitting;
  const previous = earlier.at(-1)?.hearing.assessment ?? null;
  const terms = {
    phase: 'code',
    visual: task.design.visual,
    previousScores: previous?.scores ?? null,
  } as const;
  const assessed =
    round === LAST_ROUND
      ? null
      : await assess(sitting, terms, ({ isFresh }) =>
          discriminatorCodeBrief({ task, candidate, round, previous, account, isFresh }),
        );
  const assessment = assessed?.assessment ?? null;

  const isRed = prompts.redChecks(candidate).length > 0;
  const isCalled = callsArbiter(assessment, isRed) && sitting.iteration.isWorthJudging(candidate);
  const brief = arbiterCodeBrief({ task, candidate, round, assessment, earlier });
  const opinions = await consult(sitting, { phase: 'code', isCalled, sitsAlone: !assessment, brief });
  const hearing = { assessment, isRed, opinions };

  enterCodeHearing(task, candidate, hearing, assessed?.reply.knowledge ?? {}, await stamp(sitting));
  return hearing;
}

function labelOf(round: number, earlier: Submission[]): Label {
  const attempt = earlier.filter((submission) => submission.round === round).length + 1;
  if (attempt === 1) return { name: `round ${round}`, short: `r${round}` };
  return { name: `round ${round}, try ${attempt}`, short: `r${round}.${attempt}` };
}
