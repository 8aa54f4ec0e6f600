import { boards, type Candidate, type Gate, prompts, prose } from 'enbanc';
import { type BoundAnswer, validAnswer } from './answers.ts';
import { driftOf, type MailboxDrift } from './history/drift.ts';
import { type Iteration, type Loop, log, setState, step } from './iteration.ts';
import { parsePlan } from './mailbox/plan.ts';
import {
  bound,
  joinVerdict,
  overruled,
  parseVerdict,
  splitVerdict,
  type VerdictLine,
} from './mailbox/verdict.ts';
import { askAboutOtherRepositories } from './other-repositories.ts';
import { assessmentOf } from './rules/assessment.ts';
import { decide, type Evaluation } from './rules/evaluation.ts';
import { type Evaluated, evaluate, verdictOnWhole } from './turns/evaluate.ts';
import { retire } from './turns/retire.ts';

const FULL_PASS: VerdictLine = { word: 'ITERATE', scope: null, paths: [] };

export interface Work {
  author: boards.Assessment['author'];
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

/** Why a SHIP does not take effect. */
interface Obstacle {
  reason: string;
  evidence?: string;
}

/** The checks, the evaluator, the gate and retirement. Returns the gate once the work has shipped, or else the verdict to route on. */
export async function judge(iteration: Iteration, work: Work): Promise<Gate | Evaluation> {
  const { round, mailbox, found, progress } = iteration;
  const answer = await validAnswer(iteration, work.answer);
  // The work of a mailbox that is taken over may all be older than this run.
  const mayBeEmpty = !work.claimsDone && (!work.expectsCode || Boolean(found.state.iteration));
  const examined = await round.candidate({ claim: work.claim, mayBeEmpty });
  const evaluated = await evaluate(iteration, { ...work, candidate: examined, answer });
  const decision = decide(evaluated, evaluated.isExcused);
  // A plan with no code may end in BLOCKED with no question, but a SHIP of no change is put to the operator.
  if (decision.passed && evaluated.plansNoCode) await round.requireChange(examined);
  const candidate = await round.amend(examined, []);
  await assess(iteration, work, candidate, evaluated);
  const gate = await round.gate(candidate, boards.withDissent(decision, progress.assessments));
  progress.lastJudged = gate.override ? null : { tree: candidate.tree, goal: iteration.goal };
  const refusal = gate.passed && (await askAboutOtherRepositories(iteration, candidate));
  if (refusal) return setAside(iteration, { reason: refusal });

  // The gate looks at product files alone, and a person may have edited the mailbox while it waited.
  const { goal, text } = await step(iteration, 'standing', () => ({
    goal: mailbox.read('GOAL.md'),
    text: verdictOnWhole(mailbox, evaluated.sections) || evaluated.text,
  }));
  const { ruling } = parseVerdict(text);
  const edit = gate.override ? null : mailboxEdit(iteration, evaluated, goal, text);
  const obstacle = gate.passed ? edit : obstacleAt(gate, candidate);
  if (obstacle) {
    if (!ruling || ruling.word === 'SHIP') return setAside(iteration, obstacle);
    // The operator's guidance goes to the lead, who has no turn in a repair.
    return { ruling: gate.override ? FULL_PASS : ruling, text };
  }

  await markShip(iteration, { ...evaluated, text }, gate);
  const shortfall = await retire(iteration, { candidate, gate }, evaluated);
  if (shortfall) return setAside(iteration, { reason: shortfall });
  const report = await step(iteration, 'shipped', async () => {
    setState(mailbox, { status: 'shipped', phase: 'shipped' });
    return shipReport(iteration.number, await driftOf(mailbox, iteration.plannedAt));
  });
  await round.report(report);
  return gate;
}

/** Puts the evaluation on the scoreboard, with any second opinions. */
async function assess(
  { round, progress, number, goal }: Iteration,
  { author, answer }: Work,
  candidate: Candidate,
  evaluated: Evaluated,
): Promise<void> {
  const { assessments, lastJudged, plan } = progress;
  // A tree says nothing of work in the mailbox, or in another repository.
  const isInTree =
    !evaluated.plansNoCode &&
    Boolean(parsePlan(plan).slices?.every(({ repo }) => ['.', 'home'].includes(repo)));
  const isSame = lastJudged?.tree === candidate.tree && lastJudged.goal === goal;
  const isUnchanged = isSame && isInTree && !answer && assessments.at(-1)?.part === undefined;
  const { isExcused } = evaluated;
  const given = { label: String(number), author, checks: candidate.checks, isUnchanged, isExcused };
  const assessment = assessmentOf(evaluated, given, assessments);
  assessments.push(assessment);
  progress.show();
  assessment.secondOpinions = await round.secondOpinions(candidate);
  progress.show();
}

/** Rewrites a SHIP that does not take effect to ITERATE, since other tools would believe it. */
export async function setAside(loop: Loop, { reason, evidence = '' }: Obstacle): Promise<Evaluation> {
  const { mailbox } = loop;
  const text = await step(loop, 'set-aside', () => {
    const why = `The supervisor set a SHIP aside: ${reason}\n\n${evidence}`.trim();
    mailbox.write('VERDICT.md', overruled(mailbox.read('VERDICT.md'), 'ITERATE', why));
    log(loop, `SHIP rewritten to ITERATE: ${reason}`);
    setState(mailbox, { status: 'running', verdict: 'ITERATE' });
    return splitVerdict(mailbox.read('VERDICT.md')).head;
  });
  return { ruling: FULL_PASS, text };
}

/** Why a gate failed, with the output of its checks. */
export function obstacleAt({ override, decision }: Gate, candidate: Candidate): Obstacle {
  const outputs = prompts
    .checkViews(candidate)
    .flatMap(({ advisory, output }) => (advisory ? [] : (output ?? [])));
  return {
    reason: override ? `the operator failed the gate (${override.reason})` : decision.explanation,
    evidence: outputs.join('\n\n'),
  };
}

/** Finds an edit to the goal or the verdict that the evaluator has not seen. */
function mailboxEdit(
  iteration: Iteration,
  evaluated: Evaluation,
  goal: string,
  verdict: string,
): Obstacle | null {
  if (prose.oneLine(goal) !== prose.oneLine(iteration.goal))
    return { reason: 'GOAL.md changed after the iteration began' };
  const { word } = evaluated.ruling;
  return parseVerdict(verdict).ruling?.word === word ? null : { reason: `VERDICT.md no longer says ${word}` };
}

/** Makes VERDICT.md say SHIP. Where the work ships by an override or a waiver, the file says that too. */
function markShip(iteration: Iteration, evaluated: Evaluated, { override, decision }: Gate): Promise<void> {
  const { ruling, text, attempt, pin, sections } = evaluated;
  return step(iteration, 'passed', () => {
    const isShip = ruling.word === 'SHIP' && parseVerdict(text).ruling?.word === 'SHIP';
    const grounds = override ? `the operator passed the gate (${override.reason})` : decision.explanation;
    const why = `The evaluator said ${ruling.word}. It ships because ${grounds}.`;
    if (!isShip) log(iteration, why);
    const head = isShip ? text : overruled(text, 'SHIP', why);
    iteration.mailbox.write('VERDICT.md', joinVerdict(bound(head, attempt, pin), sections));
  });
}

function shipReport(iteration: number, drift: MailboxDrift | null): string {
  const slices = (drift?.slices ?? []).map(({ id, commits, undeclared_touches: undeclared }) => {
    const beyond = undeclared.length > 0 ? `; also touched ${prose.listed(undeclared)}` : '';
    return `- ${id}: ${prose.counted(commits.length, 'commit')}${beyond}`;
  });
  const hazards = (drift?.pairwise_hazards ?? []).map(
    ({ slice_a, slice_b, overlap }) =>
      `- ${slice_a} and ${slice_b} were declared apart, but both touched ${prose.listed(overlap)}`,
  );
  const parts = [
    `# Shipped in iteration ${iteration}`,
    [...slices, ...hazards].join('\n'),
    'The work is committed and ready for your review. Nothing was merged or pushed.',
  ];
  return parts.filter(Boolean).join('\n\n');
}
