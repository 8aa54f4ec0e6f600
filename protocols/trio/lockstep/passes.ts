import { Complaint } from 'enbanc';
import { deliverable } from '../answers.ts';
import { planBrief, repairBrief, reviewBrief, scoutBrief } from '../briefs.ts';
import type { Start } from '../entry.ts';
import type { HumanAnswer } from '../mailbox/human.ts';
import type { LogEntry } from '../mailbox/log.ts';
import { parseDelegation, parsePlan, planFaults } from '../mailbox/plan.ts';
import { describeProblem } from '../mailbox/problem.ts';
import { parseVerdict } from '../mailbox/verdict.ts';
import { declares } from '../rules/paths.ts';
import { log, type Sitting, step } from '../sitting.ts';
import { LEAD_FILES } from '../turns/custody.ts';
import { type Performed, perform } from '../turns/perform.ts';
import { notingNewSlices } from '../turns/planning.ts';
import { build } from './builders.ts';

const MISMATCH = /^(?:repair:\s*)?scope mismatch\b.*/im;

export interface Pass {
  role: 'lead' | 'repair';
  /** `unplanned`: PLAN.md cannot be read. `not-local`: the repair found a fault beyond its paths. */
  ending: 'done' | 'unplanned' | 'not-local';
  /** What its last role said, or what is wrong with the plan. */
  account: string;
  logged: LogEntry[];
}

export async function fullPass(sitting: Sitting, start: Start): Promise<Pass> {
  const scouting = await scout(sitting, 'lead', start);
  const answer = await deliverable(sitting, 'lead', start.answer);
  const brief = { scouting, answer, verdict: start.verdict };
  // A plan that the commit gate could not read gets the gate's one retry now, before anything is built on it.
  const first = await plan(sitting, brief, []);
  const { faults, task, logged } =
    first.faults.length === 0 ? first : await plan(sitting, brief, first.faults);
  if (faults.length > 0) return { role: 'lead', ending: 'unplanned', account: faults.join('; '), logged };

  const accounts = parseDelegation(task) ? await build(sitting, task) : [];
  const reviewed = await review(sitting, { accounts, answer, breaches: [] });
  return { role: 'lead', ending: 'done', account: reviewed.reply, logged: [...logged, ...reviewed.logged] };
}

export async function repairPass(sitting: Sitting, start: Start): Promise<Pass> {
  const { reply, logged } = await repair(sitting, start, []);
  const ownLine = logged.find(({ text }) => MISMATCH.test(text));
  const mismatch = MISMATCH.exec(reply)?.[0];
  if (mismatch && !ownLine) await step(sitting, 'mismatch', () => log(sitting, mismatch));
  return { role: 'repair', ending: ownLine || mismatch ? 'not-local' : 'done', account: reply, logged };
}

export async function scout(
  sitting: Sitting,
  reader: 'lead' | 'evaluator',
  { verdict }: Start,
): Promise<string> {
  const brief = scoutBrief(sitting, { reader, verdict });
  const { reply } = await perform(sitting, 'scout', {
    job: 'scout',
    name: reader,
    brief,
    owns: [],
    mayWrite: [],
  });
  return reply;
}

/** With `breaches`, it is the lead's second chance at the commit gate. */
export function review(sitting: Sitting, view: Parameters<typeof reviewBrief>[1]): Promise<Performed> {
  const name = view.breaches.length > 0 ? 'again' : undefined;
  return notingNewSlices(sitting, `review-${name ?? 'first'}`, () =>
    perform(sitting, 'lead', {
      job: 'review',
      name,
      brief: reviewBrief(sitting, view),
      owns: LEAD_FILES,
      commits: true,
      collect(reply) {
        if (name || sitting.mailbox.read('REPORT.md').trim() !== '') return reply;
        throw new Complaint('REPORT.md is empty. Write the report of this iteration there.');
      },
    }),
  );
}

export function repair(sitting: Sitting, { verdict }: Start, breaches: string[]): Promise<Performed> {
  const paths = parseVerdict(verdict).ruling?.paths ?? [];
  return perform(sitting, 'repair', {
    job: 'repair',
    name: breaches.length > 0 ? 'again' : undefined,
    brief: repairBrief(sitting, { verdict, paths, breaches }),
    env: { TRIO_SCOPE: paths.join(',') },
    owns: [],
    mayWrite: (file) => declares(paths, file, sitting.settings.mailbox),
    commits: true,
  });
}

async function plan(
  sitting: Sitting,
  view: { scouting: string; answer: HumanAnswer | null; verdict: string },
  breaches: string[],
): Promise<{ faults: string[]; task: string; logged: LogEntry[] }> {
  const { mailbox } = sitting;
  const name = breaches.length > 0 ? 'again' : undefined;
  const key = `plan-${name ?? 'first'}`;
  // The last iteration's task must not pass for this one's.
  if (!name) await step(sitting, 'task-withdrawn', () => mailbox.write('BUILDER_TASK.md', null));
  const { logged } = await notingNewSlices(sitting, key, () =>
    perform(sitting, 'lead', {
      job: 'plan',
      name,
      brief: planBrief(sitting, { ...view, breaches }),
      owns: LEAD_FILES,
      mayWrite: [],
      collect(reply) {
        if (parseDelegation(mailbox.read('BUILDER_TASK.md')) !== null) return reply;
        throw new Complaint('BUILDER_TASK.md must start with "DELEGATE: YES" or "DELEGATE: NO".');
      },
    }),
  );
  return step(sitting, `${key}/read`, () => ({
    faults: planFaults(parsePlan(mailbox.read('PLAN.md'))).map(describeProblem),
    task: mailbox.read('BUILDER_TASK.md'),
    logged,
  }));
}
