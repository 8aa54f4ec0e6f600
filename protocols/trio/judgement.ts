import { type Candidate, type Gate, type Outcome, prompts, prose } from 'enbanc';
import { type BoundAnswer, deliverable } from './answers.ts';
import { driftOf } from './history/drift-report.ts';
import { bound, joinVerdict, overruled, parseVerdict, type Ruling, splitVerdict } from './mailbox/verdict.ts';
import { shipReport } from './report.ts';
import { decide, type Evaluation } from './rules/evaluation.ts';
import { log, type Sitting, setState, step } from './sitting.ts';
import { type Evaluated, evaluate, verdictOnWhole } from './turns/evaluate.ts';
import { retire } from './turns/retire.ts';

const FULL_PASS: Ruling = { word: 'ITERATE', scope: null, paths: [] };

export interface Work {
  /** What the author said of its work. */
  claim: string;
  /** Some slice declares a product file. */
  expectsCode: boolean;
  /** The lead says that the goal is met with no code. */
  claimsDone?: boolean;
  previous: string;
  answer: BoundAnswer | null;
  scouting: string | null;
}

interface Standing {
  goal: string;
  /** The verdict. */
  text: string;
}

interface Obstacle {
  reason: string;
  evidence?: string;
}

/** The checks, the evaluator, the gate and retirement. Returns the outcome, or the verdict to route on. */
export async function judge(sitting: Sitting, work: Work): Promise<Outcome | Evaluation> {
  const { iteration, mailbox, found } = sitting;
  const answer = await deliverable(sitting, 'evaluator', work.answer);
  // The work of a mailbox that is taken over may all be older than this run.
  const mayBeEmpty = !work.claimsDone && (!work.expectsCode || Boolean(found.state.iteration));
  const examined = await iteration.examine(work.claim, mayBeEmpty ? { mayBeEmpty } : {});
  const evaluated = await evaluate(sitting, { ...work, candidate: examined, answer });
  const decision = decide(evaluated, evaluated.isExcused);
  // A plan with no code may end in BLOCKED unasked, but not in a SHIP of nothing. The candidate is the same one.
  if (decision.passed && evaluated.plansNoCode) await iteration.examine(work.claim);
  const candidate = await iteration.amend(examined, []);
  const gate = await iteration.gate(candidate, decision);

  // The gate looks at product files alone, and a person may have edited the mailbox while it waited.
  const standing = await step(
    sitting,
    'standing',
    (): Standing => ({
      goal: mailbox.read('GOAL.md'),
      text: verdictOnWhole(mailbox, evaluated.sections) || evaluated.text,
    }),
  );
  const { text } = standing;
  const { ruling } = parseVerdict(text);
  const edit = gate.override ? null : editAgainst(sitting, evaluated, standing);
  const obstacle = gate.passed ? edit : blockage(gate, candidate);
  if (obstacle) {
    if (!ruling || ruling.word === 'SHIP') return setAside(sitting, obstacle);
    // The operator's guidance goes to the lead, who has no turn in a repair.
    return { ruling: gate.override ? FULL_PASS : ruling, text };
  }

  await markShip(sitting, { ...evaluated, text }, gate);
  const shortfall = await retire(sitting, candidate, evaluated);
  if (shortfall) return setAside(sitting, { reason: shortfall });
  await ship(sitting);
  return gate.override ? 'overridden' : 'accepted';
}

/** Why a gate that passed does not speak for the mailbox as it now is. */
function editAgainst(sitting: Sitting, evaluated: Evaluation, { goal, text }: Standing): Obstacle | null {
  if (prose.oneLine(goal) !== prose.oneLine(sitting.goal))
    return { reason: 'GOAL.md changed after the iteration began' };
  const { word } = evaluated.ruling;
  return parseVerdict(text).ruling?.word === word ? null : { reason: `VERDICT.md no longer says ${word}` };
}

/** Work may also ship by an override or a waiver, and the mailbox then says so. */
function markShip(sitting: Sitting, evaluated: Evaluated, gate: Gate): Promise<void> {
  const { ruling, text, attempt, pin, sections } = evaluated;
  return step(sitting, 'passed', () => {
    const isShip = ruling.word === 'SHIP' && parseVerdict(text).ruling?.word === 'SHIP';
    const why = `The evaluator said ${ruling.word}. It ships because ${groundsOf(gate)}.`;
    if (!isShip) log(sitting, why);
    const head = isShip ? text : overruled(text, 'SHIP', why);
    sitting.mailbox.write('VERDICT.md', joinVerdict(bound(head, attempt, pin), sections));
  });
}

/** A SHIP that does not take effect must not stay in the mailbox, where other tools would believe it. */
async function setAside(sitting: Sitting, { reason, evidence = '' }: Obstacle): Promise<Evaluation> {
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

function blockage({ override, decision }: Gate, candidate: Candidate): Obstacle {
  const outputs = prompts
    .checkViews(candidate)
    .flatMap(({ advisory, output }) => (advisory ? [] : (output ?? [])));
  return {
    reason: override ? `the operator failed the gate (${override.reason})` : decision.explanation,
    evidence: outputs.join('\n\n'),
  };
}

function groundsOf({ override, decision }: Gate): string {
  return override ? `the operator passed the gate (${override.reason})` : decision.explanation;
}

async function ship(sitting: Sitting): Promise<void> {
  const { run, mailbox, number, plannedAt } = sitting;
  const report = await step(sitting, 'shipped', async () => {
    setState(mailbox, { status: 'shipped', phase: 'shipped' });
    return shipReport(number, await driftOf(mailbox, plannedAt));
  });
  await run.announce('shipped', report);
}
