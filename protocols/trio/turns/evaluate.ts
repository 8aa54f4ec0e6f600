import { randomBytes } from 'node:crypto';
import { type Candidate, Complaint } from 'enbanc';
import { evaluateBrief } from '../briefs.ts';
import type { Mailbox } from '../mailbox/folder.ts';
import type { HumanAnswer } from '../mailbox/human.ts';
import { appendLog } from '../mailbox/log.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { quoted } from '../mailbox/problem.ts';
import { isLive, parseQueue } from '../mailbox/queue.ts';
import { joinVerdict, parseVerdict, splitVerdict, withPlainHead } from '../mailbox/verdict.ts';
import {
  type Dispatch,
  type Evaluation,
  figuresOf,
  reviewOf,
  summaryOf,
  verdictFaults,
} from '../rules/evaluation.ts';
import { isCodeChanging } from '../rules/paths.ts';
import { gapsIn, humanCheckIn } from '../rules/shipping.ts';
import { log, type Sitting, setState, step } from '../sitting.ts';
import { custodyOf } from './custody.ts';
import { environment } from './perform.ts';

export interface Hearing {
  candidate: Candidate;
  /** The last verdict, which is taken out of the file before the turn. */
  previous: string;
  answer: HumanAnswer | null;
  scouting: string | null;
}

export type Evaluated = Evaluation & Dispatch & { isExcused: boolean; sections: string };

/** The evaluator's turn on the whole work, in the checkout. */
export async function evaluate(sitting: Sitting, hearing: Hearing): Promise<Evaluated> {
  const { mailbox, iteration, number } = sitting;
  const isOpenLoop = sitting.settings.mode === 'open-loop';
  const pin = hearing.candidate.position.head;
  const { attempt, sections } = await step(sitting, 'dispatch', () => ({
    attempt: `${number}-${randomBytes(6).toString('hex')}`,
    sections: isOpenLoop ? splitVerdict(mailbox.read('VERDICT.md')).sections : '',
  }));
  const dispatch = { attempt, pin };
  const custody = custodyOf(sitting, {
    name: attempt,
    role: 'evaluator',
    owns: isOpenLoop ? ['VERDICT.md', 'QUEUE.md'] : ['VERDICT.md'],
  });

  const reviewed = await iteration.review<string, Evaluation>('evaluator', hearing.candidate, {
    job: 'evaluate',
    mayWrite: [],
    dispensable: false,
    brief: ({ diff }) => evaluateBrief(sitting, { ...hearing, ...dispatch, diff }),
    env: environment(sitting, {
      ...dispatchVariables(dispatch),
      ...(isOpenLoop && { TRIO_KIND: 'integration-eval' }),
    }),
    prepare(world) {
      const fields = { verdict: 'pending', evaluator_attempt: attempt, evaluated_sha: pin ?? 'none' };
      setState(mailbox, { status: 'running', phase: 'lead-done', ...fields });
      // So that no verdict of an earlier try, iteration or role can pass for this one's. A malformed one cannot.
      if (!parseVerdict(mailbox.read('VERDICT.md'), isOpenLoop).problem)
        mailbox.write('VERDICT.md', joinVerdict('', sections));
      custody.prepare(world);
    },
    collect: () => collect(sitting, hearing, dispatch, sections),
    toReview: reviewOf,
  });
  if (!reviewed) throw new Error('The evaluator gave no verdict.');
  const { reply, excused } = reviewed;

  const logged = await custody.settle();
  await step(sitting, 'evaluated', () => {
    if (isOpenLoop) mailbox.write('VERDICT.md', joinVerdict(reply.text, sections));
    if (!logged.some(({ role }) => role === 'evaluator'))
      appendLog(mailbox, number, 'evaluator', summaryOf(reply));
    setState(mailbox, { verdict: reply.ruling.word, eval: figuresOf(reply.text), human_answer: null });
  });
  return { ...reply, ...dispatch, isExcused: excused, sections };
}

export function dispatchVariables({ attempt, pin }: Dispatch): Record<string, string> {
  return { TRIO_ATTEMPT: attempt, TRIO_SHA: pin ?? '' };
}

/** VERDICT.md without the slices' sections that it held before the turn. */
export function verdictOnWhole(mailbox: Mailbox, sections: string): string {
  return mailbox.read('VERDICT.md').replace(sections, '').trimEnd();
}

function collect(sitting: Sitting, { answer }: Hearing, dispatch: Dispatch, sections: string): Evaluation {
  const { mailbox, settings } = sitting;
  const isOpenLoop = settings.mode === 'open-loop';
  const written = mailbox.read('VERDICT.md');
  if (withPlainHead(written) !== written) mailbox.write('VERDICT.md', withPlainHead(written));
  const text = verdictOnWhole(mailbox, sections);
  const plan = mailbox.read('PLAN.md');
  const faults = verdictFaults(text, dispatch, isOpenLoop);
  const { ruling } = parseVerdict(text);
  const humanCheck = answer ? null : humanCheckIn(plan, sitting.goal, text);
  if (ruling?.word === 'SHIP') faults.push(...gapsIn(text, plan));
  if (ruling?.word === 'SHIP' && humanCheck) {
    faults.push(
      `SHIP cannot stand while no person has checked ${quoted(humanCheck)}. Rule NEEDS_HUMAN, with the steps.`,
    );
  }
  if (isOpenLoop && ruling?.word === 'SHIP') {
    const live = parseQueue(mailbox.read('QUEUE.md')).faults.filter(isLive);
    faults.push(...live.map(({ id }) => `SHIP cannot stand beside the live fault ${id} in QUEUE.md.`));
  }
  if (ruling && faults.length === 0) {
    const plansNoCode = !parsePlan(plan).slices?.some((slice) => isCodeChanging(slice, settings.mailbox));
    return { ruling, text, awaitsHuman: humanCheck !== null, plansNoCode };
  }
  // That stands until another try begins.
  setState(mailbox, { status: 'error', phase: 'error' });
  log(sitting, `verdict refused: ${faults[0]}`);
  throw new Complaint(faults.join('\n'));
}
