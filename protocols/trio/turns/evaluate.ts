import { randomBytes } from 'node:crypto';
import { Complaint, type Prompt } from 'enbanc';
import { type EvaluationInput, evaluateBrief } from '../briefs.ts';
import { type Iteration, log, setState, step } from '../iteration.ts';
import type { Mailbox } from '../mailbox/folder.ts';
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
import { guardMailbox } from './mailbox-guard.ts';
import { environment } from './take-turn.ts';

export type Evaluated = Evaluation & Dispatch & { isExcused: boolean; sections: string };

/** The evaluator's turn on the whole work, in the checkout. */
export async function evaluate(iteration: Iteration, input: EvaluationInput): Promise<Evaluated> {
  const { mailbox, round, number } = iteration;
  const isOpenLoop = iteration.settings.mode === 'open-loop';
  const pin = input.candidate.position.head;
  const { attempt, sections } = await step(iteration, 'dispatch', () => ({
    attempt: `${number}-${randomBytes(6).toString('hex')}`,
    sections: isOpenLoop ? splitVerdict(mailbox.read('VERDICT.md')).sections : '',
  }));
  const dispatch = { attempt, pin };
  const guard = guardMailbox(iteration, {
    name: attempt,
    role: 'evaluator',
    owns: isOpenLoop ? ['VERDICT.md', 'QUEUE.md'] : ['VERDICT.md'],
  });

  const brief: Prompt = ({ diff }) => evaluateBrief(iteration, { ...input, ...dispatch, diff });
  const { reply, excused } = await round.reviewBy<string, Evaluation>('evaluator', input.candidate, brief, {
    job: 'evaluate',
    mayWrite: [],
    env: environment(iteration, {
      ...dispatchVariables(dispatch),
      ...(isOpenLoop && { TRIO_KIND: 'integration-eval' }),
    }),
    prepare(world) {
      const fields = { verdict: 'pending', evaluator_attempt: attempt, evaluated_sha: pin ?? 'none' };
      setState(mailbox, { status: 'running', phase: 'lead-done', ...fields });
      // An earlier verdict must not pass for this turn's. A malformed one cannot, and stays for the retry to mend.
      if (!parseVerdict(mailbox.read('VERDICT.md'), isOpenLoop).problem)
        mailbox.write('VERDICT.md', joinVerdict('', sections));
      guard.prepare(world);
    },
    collect: () => collect(iteration, input, dispatch, sections),
    toReview: reviewOf,
  });

  const logged = await guard.settle();
  await step(iteration, 'evaluated', () => {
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

function collect(
  iteration: Iteration,
  { answer }: EvaluationInput,
  dispatch: Dispatch,
  sections: string,
): Evaluation {
  const { mailbox, settings } = iteration;
  const isOpenLoop = settings.mode === 'open-loop';
  const written = mailbox.read('VERDICT.md');
  if (withPlainHead(written) !== written) mailbox.write('VERDICT.md', withPlainHead(written));
  const text = verdictOnWhole(mailbox, sections);
  const plan = mailbox.read('PLAN.md');
  const faults = verdictFaults(text, dispatch, isOpenLoop);
  const { ruling } = parseVerdict(text);
  const humanCheck = answer ? null : humanCheckIn(plan, iteration.goal, text);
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
  // The next try's `prepare` takes this status back.
  setState(mailbox, { status: 'error', phase: 'error' });
  log(iteration, `verdict refused: ${faults[0]}`);
  throw new Complaint(faults.join('\n'));
}
