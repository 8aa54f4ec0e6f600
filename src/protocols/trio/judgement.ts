import { listed } from '../../engine/quantities.ts';
import type { DecidedGate } from '../../engine/state.ts';
import type { Candidate, Outcome } from '../../engine/vocabulary.ts';
import { Git } from '../../workspace/git.ts';
import { checkViews } from '../evidence.ts';
import { type BoundAnswer, deliverable } from './answers.ts';
import { driftOf } from './history/drift-report.ts';
import { leftovers } from './history/retirement.ts';
import { bound, joinVerdict, overruled, type Ruling, splitVerdict } from './mailbox/verdict.ts';
import { shipReport } from './report.ts';
import { decide, type Evaluation } from './rules/evaluation.ts';
import { log, type Sitting, setState, step } from './sitting.ts';
import { evaluate } from './turns/evaluate.ts';
import { retire } from './turns/retire.ts';

const FULL_PASS: Ruling = { word: 'ITERATE', scope: null, paths: [] };

export interface Submission {
  /** What the author said of its work. */
  claim: string;
  /** Some slice declares a product file. */
  expectsCode: boolean;
  previous: string;
  answer: BoundAnswer | null;
  scouting: string | null;
}

/** The checks, the evaluator, the gate and retirement. Returns the outcome, or the verdict to route on. */
export async function judge(sitting: Sitting, submission: Submission): Promise<Outcome | Evaluation> {
  const { iteration, mailbox, found } = sitting;
  const answer = await deliverable(sitting, 'evaluator', submission.answer);
  // The work of a mailbox that is taken over may all be older than this run.
  const mayBeEmpty = !submission.expectsCode || Boolean(found.state.iteration);
  const examined = await iteration.examine(submission.claim, mayBeEmpty ? { mayBeEmpty } : {});
  const evaluated = await evaluate(sitting, { ...submission, candidate: examined, answer });
  const candidate = await iteration.amend(examined, []);
  const gate = await iteration.gate(candidate, decide(evaluated, evaluated.isExcused));

  const isShip = evaluated.ruling.word === 'SHIP';
  if (!gate.passed) return isShip ? setAside(sitting, blockage(gate, candidate)) : evaluated;

  await step(sitting, 'passed', () => {
    const why = `The evaluator said ${evaluated.ruling.word}. It ships because ${groundsOf(gate)}.`;
    const head = isShip ? evaluated.text : overruled(evaluated.text, 'SHIP', why);

    if (!isShip) log(sitting, why);
    mailbox.write(
      'VERDICT.md',
      joinVerdict(bound(head, evaluated.attempt, evaluated.pin), evaluated.sections),
    );
  });
  const obstacle = await retire(sitting, candidate, evaluated);
  if (obstacle) return setAside(sitting, { reason: obstacle, evidence: '' });
  await ship(sitting, candidate);
  return gate.override ? 'overridden' : 'accepted';
}

/** A SHIP that does not take effect must not stay in the mailbox, where other tools would believe it. */
async function setAside(
  sitting: Sitting,
  { reason, evidence }: { reason: string; evidence: string },
): Promise<Evaluation> {
  const { mailbox } = sitting;
  const text = await step(sitting, 'set-aside', () => {
    const why = `The supervisor set a SHIP aside: ${reason}\n\n${evidence}`.trim();
    mailbox.write('VERDICT.md', overruled(mailbox.read('VERDICT.md'), 'ITERATE', why));
    log(sitting, `SHIP rewritten to ITERATE: ${reason}`);
    setState(mailbox, { verdict: 'ITERATE' });
    return splitVerdict(mailbox.read('VERDICT.md')).head;
  });
  return { ruling: FULL_PASS, text };
}

function blockage(
  { override, decision }: DecidedGate,
  candidate: Candidate,
): { reason: string; evidence: string } {
  const outputs = checkViews(candidate).flatMap(({ advisory, output }) => (advisory ? [] : (output ?? [])));
  return {
    reason: override ? `the operator failed the gate (${override.reason})` : decision.explanation,
    evidence: outputs.join('\n\n'),
  };
}

function groundsOf({ override, decision }: DecidedGate): string {
  return override ? `the operator passed the gate (${override.reason})` : decision.explanation;
}

async function ship(sitting: Sitting, candidate: Candidate): Promise<void> {
  const { run, mailbox, settings, number, plannedAt } = sitting;
  const report = await step(sitting, 'shipped', async (world) => {
    setState(mailbox, { status: 'shipped', phase: 'shipped' });
    const where = { records: settings.records, generated: candidate.rewritten };
    const { foreign } = await leftovers(new Git(world.root), mailbox, where);
    if (foreign.length > 0) world.warn(`These belong to no slice, and stay uncommitted: ${listed(foreign)}.`);
    return shipReport(number, await driftOf(mailbox, plannedAt));
  });
  await run.announce('shipped', report);
}
