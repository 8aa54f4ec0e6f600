import { introduce, playTurn } from 'enbanc/demo';
import { build, test } from './builder.ts';
import { analyse, checkPlan, fix, plan, wrap } from './lead.ts';
import { reviewLane, reviewTask } from './reviewers.ts';

const JOBS: Record<string, (brief: string) => Promise<object>> = {
  analyse,
  plan,
  'check-plan': checkPlan,
  build,
  review: reviewTask,
  test,
  lane: reviewLane,
  fix,
  wrap,
};

await playTurn(async (turn) => {
  await introduce(turn);
  return JOBS[turn.job]?.(turn.brief) ?? `BLOCKED: the demo has no script for the job "${turn.job}".`;
});
