import type { Gate } from 'enbanc';
import { askHuman } from '../answers.ts';
import type { Start } from '../entry.ts';
import { breachesOf, commitGate, expectsCode } from '../history/commit-gate.ts';
import {
  beginIteration,
  type Iteration,
  type Loop,
  log,
  roundsFrom,
  setState,
  step,
  stopsInError,
} from '../iteration.ts';
import { judge, type Work } from '../judgement.ts';
import { type LogEntry, parseLog } from '../mailbox/log.ts';
import { recommendationIn } from '../mailbox/plan.ts';
import { claimsDone } from '../rules/assessment.ts';
import type { Evaluation } from '../rules/evaluation.ts';
import { MAX_REPAIRS, route } from '../rules/routing.ts';
import { fullPass, type PassResult, repair, repairPass, review, scout } from './passes.ts';

const PHASES = { full: 'lead-running', repair: 'repair-running', evaluation: 'lead-done' };
/** In a full pass the lead comes back after the builder, and then the scout. */
export const STAGES = {
  full: ['scout', 'lead', 'builder', 'checks', 'evaluator', 'gate'],
  repair: ['repair', 'scout', 'checks', 'evaluator', 'gate'],
  evaluation: ['checks', 'evaluator', 'gate'],
};

/** What the commit gate found. */
interface Inspection extends Pick<Work, 'expectsCode' | 'claimsDone'> {
  breaches: string[];
  lacksOnlyLog: boolean;
}

/** One role at a time: a pass, the commit gate, the evaluator, and whatever its verdict calls for. */
export async function lockstep(loop: Loop, first: Start): Promise<Gate | null> {
  let start = first;
  for await (const round of roundsFrom(loop, first.number)) {
    round.showPipeline(STAGES[start.pass]);
    const iteration = await beginIteration(loop, round, start.number, PHASES[start.pass]);
    await saveRepairs(iteration, start.repairs);
    const nextFull: Start = { ...start, number: start.number + 1, pass: 'full', repairs: 0 };

    const pass = await makePass(iteration, start);
    if (pass?.ending === 'not-local') {
      loop.progress.assessments.at(-1)?.disputes.push('repair says that the fault is not local');
      await saveRepairs(iteration, 0, 'idle');
      start = nextFull;
      continue;
    }
    const isUnplanned = pass?.ending === 'unplanned';
    const scouting = pass && !isUnplanned ? await scout(iteration, 'evaluator', start) : null;
    const inspected = isUnplanned
      ? `gate breach after lead: ${pass.account}`
      : await passCommitGate(iteration, pass, start);
    if (typeof inspected === 'string') {
      if (await stopsInError(iteration, inspected)) return null;
      const verdict = `${start.verdict}\n\nThe last iteration stopped before its evaluation: ${inspected}`;
      start = { ...nextFull, verdict: verdict.trim() };
      continue;
    }

    const { verdict: previous, answer } = start;
    const judged = await judge(iteration, {
      ...inspected,
      author: {
        role: pass?.role ?? 'lead',
        isDone: pass?.role === 'repair' || claimsDone(loop.progress.plan),
      },
      claim: pass?.account ?? '',
      previous,
      answer,
      scouting,
    });
    if ('passed' in judged) return judged;
    start = await follow(iteration, judged, start.repairs);
  }
  return null;
}

async function makePass(iteration: Iteration, start: Start): Promise<PassResult | null> {
  if (start.pass === 'evaluation') return null;
  return start.pass === 'repair' ? repairPass(iteration, start) : fullPass(iteration, start);
}

/**
 * Every slice needs its commit, and the pass its line in the log. What is missing gets one more turn. If that does
 * not mend it, this returns the breach in words.
 */
async function passCommitGate(
  iteration: Iteration,
  pass: PassResult | null,
  start: Start,
): Promise<Inspection | string> {
  const first = await inspect(iteration, pass, { isRetry: false });
  const { breaches, lacksOnlyLog } = first;
  if (breaches.length === 0) return first;

  const role = lacksOnlyLog && pass ? pass.role : 'lead';
  const { logged } = await (role === 'repair'
    ? repair(iteration, start, breaches)
    : review(iteration, { accounts: [], answer: null, breaches }));
  const retried = pass && { ...pass, logged: [...pass.logged, ...logged] };
  const second = await inspect(iteration, retried, { isRetry: true });
  return second.breaches.length > 0 ? `gate breach after ${role}: ${second.breaches.join('; ')}` : second;
}

function inspect(
  iteration: Iteration,
  pass: PassResult | null,
  { isRetry }: { isRetry: boolean },
): Promise<Inspection> {
  const { mailbox, number, plannedAt } = iteration;
  // Older tools log a repair under the lead's name.
  const isOfPass = ({ role }: LogEntry): boolean => role === pass?.role || role === 'lead';
  return step(iteration, 'commit-gate', async () => {
    const gate = await commitGate(mailbox, { plannedAt });
    const entries = parseLog(mailbox.read('LOG.md')).filter((entry) => entry.iteration === number);
    const isLogged = !pass || [...pass.logged, ...entries].some(isOfPass);
    const unlogged = isLogged ? [] : [`LOG.md has no line "- iter ${number} | ${pass?.role} | …"`];
    const breaches = [...breachesOf(gate), ...unlogged];
    if (breaches.length === 0) setState(mailbox, { phase: 'lead-done' });
    else if (!isRetry) log(iteration, `commit gate failed, one retry: ${breaches.join('; ')}`);
    return {
      breaches,
      lacksOnlyLog: breaches.length === unlogged.length,
      expectsCode: expectsCode(gate),
      claimsDone:
        !gate.slices.some((slice) => slice.code_changing) &&
        recommendationIn(mailbox.read('PLAN.md')) !== 'BLOCKED',
    };
  });
}

/** Routes on a verdict that has not shipped. `used` counts the repairs in a row so far. */
async function follow(
  iteration: Iteration,
  { ruling, text: verdict }: Evaluation,
  used: number,
): Promise<Start> {
  const { number } = iteration;
  const { next, repairs, status, isCapped } = route(ruling, used);
  const start: Start = { number: number + 1, pass: 'full', repairs: 0, verdict, answer: null };
  if (status === 'blocked' || status === 'needs_human') {
    return { ...start, answer: await askHuman(iteration, { status, verdict, iteration: number }) };
  }
  if (isCapped) {
    await step(iteration, 'capped', () =>
      log(iteration, `repair cap of ${MAX_REPAIRS} hit; a full pass follows`),
    );
  }
  await saveRepairs(iteration, repairs, 'idle');
  return next === 'repair' ? { ...start, pass: 'repair', repairs } : start;
}

/** Writes the count of repairs for whichever driver comes next. This run goes by its journal. */
function saveRepairs(iteration: Iteration, repairs: number, phase?: string): Promise<void> {
  return step(iteration, 'repairs', () => {
    iteration.mailbox.write('.repairs', `${repairs}\n`);
    if (phase) setState(iteration.mailbox, { status: 'running', phase });
  });
}
