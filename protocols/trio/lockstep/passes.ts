import { Complaint } from 'enbanc';
import { validAnswer } from '../answers.ts';
import { planBrief, repairBrief, reviewBrief, scoutBrief } from '../briefs.ts';
import type { Start } from '../entry.ts';
import { type Iteration, log, step } from '../iteration.ts';
import type { HumanAnswer } from '../mailbox/human.ts';
import type { LogEntry } from '../mailbox/log.ts';
import { parseDelegation, parsePlan, planFaults } from '../mailbox/plan.ts';
import { describeProblem } from '../mailbox/problem.ts';
import { parseVerdict } from '../mailbox/verdict.ts';
import { declares } from '../rules/paths.ts';
import { LEAD_FILES } from '../turns/mailbox-guard.ts';
import { type TurnResult, takeLeadsTurn, takeTurn } from '../turns/take-turn.ts';
import { build } from './builders.ts';

const MISMATCH = /^(?:repair:\s*)?scope mismatch\b.*/im;

export interface PassResult {
  role: 'lead' | 'repair';
  /** `unplanned`: PLAN.md cannot be read. `not-local`: the repair found a fault beyond its paths. */
  ending: 'done' | 'unplanned' | 'not-local';
  /** What the pass's last role said, or what is wrong with the plan. */
  account: string;
  logged: LogEntry[];
}

export async function fullPass(iteration: Iteration, start: Start): Promise<PassResult> {
  const scouting = await scout(iteration, 'lead', start);
  const answer = await validAnswer(iteration, start.answer);
  const brief = { scouting, answer, verdict: start.verdict };
  // A plan that the commit gate could not read gets the gate's one retry now, before anything is built on it.
  const first = await plan(iteration, brief, []);
  const { faults, task, logged } =
    first.faults.length === 0 ? first : await plan(iteration, brief, first.faults);
  if (faults.length > 0) return { role: 'lead', ending: 'unplanned', account: faults.join('; '), logged };

  const accounts = parseDelegation(task) ? await build(iteration, task) : [];
  const reviewed = await review(iteration, { accounts, answer, breaches: [] });
  return { role: 'lead', ending: 'done', account: reviewed.reply, logged: [...logged, ...reviewed.logged] };
}

export async function repairPass(iteration: Iteration, start: Start): Promise<PassResult> {
  const { reply, logged } = await repair(iteration, start, []);
  const ownLine = logged.find(({ text }) => MISMATCH.test(text));
  const mismatch = MISMATCH.exec(reply)?.[0];
  if (mismatch && !ownLine) await step(iteration, 'mismatch', () => log(iteration, mismatch));
  return { role: 'repair', ending: ownLine || mismatch ? 'not-local' : 'done', account: reply, logged };
}

export async function scout(
  iteration: Iteration,
  reader: 'lead' | 'evaluator',
  { verdict }: Start,
): Promise<string> {
  const brief = scoutBrief(iteration, { reader, verdict });
  const { reply } = await takeTurn(iteration, 'scout', {
    job: 'scout',
    variant: reader,
    brief,
    owns: [],
    mayWrite: [],
  });
  return reply;
}

/** The lead's review. With `breaches`, this turn is the lead's second chance at the commit gate. */
export function review(iteration: Iteration, view: Parameters<typeof reviewBrief>[1]): Promise<TurnResult> {
  const isRetry = view.breaches.length > 0;
  return takeLeadsTurn(iteration, {
    job: 'review',
    variant: isRetry ? 'again' : undefined,
    brief: reviewBrief(iteration, view),
    owns: LEAD_FILES,
    commits: true,
    collect(reply) {
      if (isRetry || iteration.mailbox.read('REPORT.md').trim() !== '') return reply;
      throw new Complaint('REPORT.md is empty. Write the report of this iteration there.');
    },
  });
}

export function repair(iteration: Iteration, { verdict }: Start, breaches: string[]): Promise<TurnResult> {
  const paths = parseVerdict(verdict).ruling?.paths ?? [];
  return takeTurn(iteration, 'repair', {
    job: 'repair',
    variant: breaches.length > 0 ? 'again' : undefined,
    brief: repairBrief(iteration, { verdict, paths, breaches }),
    env: { TRIO_SCOPE: paths.join(',') },
    owns: [],
    mayWrite: (file) => declares(paths, file, iteration.settings.mailbox),
    commits: true,
  });
}

async function plan(
  iteration: Iteration,
  view: { scouting: string; answer: HumanAnswer | null; verdict: string },
  breaches: string[],
): Promise<{ faults: string[]; task: string; logged: LogEntry[] }> {
  const { mailbox } = iteration;
  const isRetry = breaches.length > 0;
  // The last iteration's task must not pass for this one's.
  if (!isRetry) await step(iteration, 'task-withdrawn', () => mailbox.write('BUILDER_TASK.md', null));
  const { logged } = await takeLeadsTurn(iteration, {
    job: 'plan',
    variant: isRetry ? 'again' : undefined,
    brief: planBrief(iteration, { ...view, breaches }),
    owns: LEAD_FILES,
    mayWrite: [],
    collect(reply) {
      if (parseDelegation(mailbox.read('BUILDER_TASK.md')) !== null) return reply;
      throw new Complaint('BUILDER_TASK.md must start with "DELEGATE: YES" or "DELEGATE: NO".');
    },
  });
  return step(iteration, 'plan', () => ({
    faults: planFaults(parsePlan(mailbox.read('PLAN.md'))).map(describeProblem),
    task: mailbox.read('BUILDER_TASK.md'),
    logged,
  }));
}
