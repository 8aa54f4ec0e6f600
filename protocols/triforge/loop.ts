import type { Outcome, Run } from 'enbanc';
import { guardIntegrity } from './integrity.ts';
import { build } from './phases/build.ts';
import { fix, test } from './phases/mend.ts';
import { openSprint } from './phases/opening.ts';
import { analyse, plan } from './phases/plan.ts';
import { promote } from './phases/promotion.ts';
import { review } from './phases/review.ts';
import { giveUp, wrapUp } from './phases/wrap.ts';
import { openIds, type Setback } from './sprint.ts';

/** The outer loop. Each iteration takes the sprint as far as it will go, and ends at a gate. */
export async function play(run: Run): Promise<Outcome> {
  const sprint = await openSprint(run);
  const { quick } = sprint.settings;
  let setback: Setback | null = null;
  let iterations = 0;

  for await (const iteration of run.iterations()) {
    const stint = { sprint, iteration };
    iterations += 1;
    await guardIntegrity(sprint, `${iteration.number}/begun`);
    if (iterations === 1 && !quick) await analyse(stint);

    // A quick sprint has no lanes to review what the lead writes, so there every fix is a task.
    if (iterations === 1 || openIds(sprint).length > 0 || (quick && setback)) {
      await plan(stint, setback);
      await build(stint);
      if (!quick && openIds(sprint).length === 0) await test(stint);
    } else if (setback) {
      await fix(stint, setback, 'findings');
    }

    const verdict = await review(stint);
    setback = verdict.setback;
    if (verdict.passed === null) continue;
    const promotion = await promote(stint, verdict.passed.tip);
    if (promotion === null) {
      await run.step(`${iteration.number}/promotion/put-off`, ({ warn }) =>
        warn(`The work is no longer what passed in iteration ${iteration.number}, so it needs another gate.`),
      );
      continue;
    }

    await wrapUp(stint, verdict.passed.candidate, promotion);
    return verdict.passed.isOverride || sprint.isOverridden ? 'overridden' : 'accepted';
  }
  await giveUp(sprint, iterations);
  return 'rejected';
}
