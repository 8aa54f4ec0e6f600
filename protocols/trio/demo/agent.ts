import { introduce, playTurn } from 'enbanc/demo';
import { build, plan, repair, review, scout } from './authors.ts';
import { evaluate, retire } from './evaluator.ts';

const JOBS: Record<string, (brief: string) => Promise<string>> = {
  scout,
  plan,
  build,
  review,
  repair,
  evaluate,
  retire,
};

await playTurn(async (turn) => {
  await introduce(turn);
  return (await JOBS[turn.job]?.(turn.brief)) ?? 'BLOCKED: the demo has no script for this job.';
});
