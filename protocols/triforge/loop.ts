import type { Ending, Run } from 'enbanc';
import { guardIntegrity } from './integrity.ts';
import { build, fix, test } from './phases/build.ts';
import { openSprint } from './phases/opening.ts';
import { analyse, plan } from './phases/plan.ts';
import { promote } from './phases/promotion.ts';
import { review } from './phases/review.ts';
import { giveUp, wrapUp } from './phases/wrap.ts';
import { type Course, pipelineOf } from './pipeline.ts';
import { openIds, type Rejection, type Sprint } from './sprint.ts';

/** Each round takes the sprint as far as it will go, and ends at a gate. */
export async function play(run: Run): Promise<Ending> {
  const sprint = await openSprint(run);
  const { quick } = sprint.settings;
  let rejection: Rejection | null = null;
  let isFirst = true;

  for await (const round of run.rounds()) {
    const course = isFirst ? 'first' : courseAfter(sprint, rejection);
    round.showPipeline(pipelineOf(course, { quick }));
    await guardIntegrity(round, sprint);
    if (isFirst && !quick) await analyse(round, sprint);

    if (course === 'first' || course === 'plan') {
      await plan(round, sprint, rejection);
      round.showPipeline(pipelineOf(course, { quick, isBuilding: true }));
      await build(round, sprint);
      round.showPipeline(pipelineOf(course, { quick }));
      if (!quick && openIds(sprint).length === 0) await test(round, sprint);
    } else if (rejection) {
      await fix(round, sprint, rejection);
    }
    isFirst = false;

    const { passed, sentBack = null } = await review(round, sprint);
    rejection = sentBack;
    if (!passed) continue;

    const promotion = await promote(round, sprint);
    if (promotion) {
      await wrapUp(round, sprint, passed.candidate, promotion);
      return passed.gate;
    }
    await round.warn(
      `The work is no longer what passed in iteration ${round.number}, so it needs another gate.`,
    );
  }
  await giveUp(run, sprint);
}

/** A quick sprint has no lanes to review what the lead writes, so there every fix is a task. */
function courseAfter(sprint: Sprint, rejection: Rejection | null): Course {
  if (openIds(sprint).length > 0 || (sprint.settings.quick && rejection)) return 'plan';
  return rejection ? 'fix' : 'review';
}
