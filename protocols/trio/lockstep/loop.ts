import type { Outcome } from 'enbanc';
import { askHuman } from '../answers.ts';
import type { Start } from '../entry.ts';
import { judge } from '../judgement.ts';
import type { Evaluation } from '../rules/evaluation.ts';
import { MAX_REPAIRS, route } from '../rules/routing.ts';
import {
  iterationsFrom,
  type Loop,
  log,
  type Sitting,
  setState,
  sit,
  step,
  stopsInError,
} from '../sitting.ts';
import { type Held, holdAtCommitGate } from './commit-gate.ts';
import { fullPass, type Pass, repairPass, scout } from './passes.ts';

const PHASES = { full: 'lead-running', repair: 'repair-running', evaluation: 'lead-done' };

/** One role at a time: a pass, the commit gate, the evaluator, and whatever its verdict calls for. */
export async function lockstep(loop: Loop, first: Start): Promise<Outcome> {
  let start = first;
  for await (const iteration of iterationsFrom(loop, first.number)) {
    const sitting = await sit(loop, iteration, start.number, { phase: PHASES[start.pass] });
    await keepRepairs(sitting, 'repairs', start.repairs);

    const pass = await makePass(sitting, start);
    if (pass?.ending === 'not-local') {
      await keepRepairs(sitting, 'not-local', 0, 'idle');
      start = { ...start, number: start.number + 1, pass: 'full', repairs: 0 };
      continue;
    }
    const isUnplanned = pass?.ending === 'unplanned';
    const scouting = pass && !isUnplanned ? await scout(sitting, 'evaluator', start) : null;
    const { breach, expectsCode, claimsDone }: Held = isUnplanned
      ? { breach: `gate breach after lead: ${pass.account}`, expectsCode: false }
      : await holdAtCommitGate(sitting, pass, start);
    if (breach) {
      if (await stopsInError(sitting, breach)) return 'rejected';
      const verdict =
        `${start.verdict}\n\nThe last iteration stopped before its evaluation: ${breach}`.trim();
      start = { ...start, number: start.number + 1, pass: 'full', repairs: 0, verdict };
      continue;
    }

    const { verdict: previous, answer } = start;
    const judged = await judge(sitting, {
      claim: pass?.account ?? '',
      expectsCode,
      claimsDone,
      previous,
      answer,
      scouting,
    });
    if (typeof judged === 'string') return judged;
    start = await follow(sitting, judged, start.repairs);
  }
  return 'rejected';
}

async function makePass(sitting: Sitting, start: Start): Promise<Pass | null> {
  if (start.pass === 'evaluation') return null;
  return start.pass === 'repair' ? repairPass(sitting, start) : fullPass(sitting, start);
}

async function follow(sitting: Sitting, { ruling, text: verdict }: Evaluation, used: number): Promise<Start> {
  const { number, iteration } = sitting;
  const { next, repairs, status, isCapped } = route(ruling, used);
  const start: Start = { number: number + 1, pass: 'full', repairs: 0, verdict, answer: null };
  if (status === 'blocked' || status === 'needs_human') {
    return {
      ...start,
      answer: await askHuman(sitting, String(iteration.number), { status, verdict, iteration: number }),
    };
  }
  if (isCapped) {
    await step(sitting, 'capped', () =>
      log(sitting, `repair cap of ${MAX_REPAIRS} hit; a full pass follows`),
    );
  }
  await keepRepairs(sitting, 'routed', repairs, 'idle');
  return next === 'repair' ? { ...start, pass: 'repair', repairs } : start;
}

/** The journal keeps the count for this run. The file is for the next driver. */
function keepRepairs(sitting: Sitting, name: string, repairs: number, phase?: string): Promise<void> {
  return step(sitting, name, () => {
    sitting.mailbox.write('.repairs', `${repairs}\n`);
    if (phase) setState(sitting.mailbox, { status: 'running', phase });
  });
}
