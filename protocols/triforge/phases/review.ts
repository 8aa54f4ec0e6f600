import { type Candidate, type CheckResult, type Decision, type Gate, prompts, type StepWorld } from 'enbanc';
import { commitCheckout, noteCheckOutput, uncommittedWork } from '../commits.ts';
import { enterPhase } from '../ops/keeping.ts';
import { issueRows } from '../ops/rows.ts';
import { decide, plainDecision } from '../rules/convergence.ts';
import { MOST_REVIEW_CYCLES } from '../rules/lease.ts';
import { type Cycle, openIds, type Setback, type Sprint, type Stint } from '../sprint.ts';
import { hearLanes, seatLanes } from './lanes.ts';

/** With neither, the work needs nothing but another review. */
export interface Verdict {
  /** `tip` holds exactly the files that passed. */
  passed: { candidate: Candidate; tip: string; isOverride: boolean } | null;
  setback: Setback | null;
}

/** Phase 3: the checks, the lanes and the gate. */
export async function review(stint: Stint): Promise<Verdict> {
  const { sprint, iteration } = stint;
  const key = `${iteration.number}/review`;
  await enterPhase(sprint, key, '3 review');
  // Before the candidate, so that an edit at the gate does not take the seats back with the reviews.
  if (!sprint.settings.quick && openIds(sprint).length === 0) await seatLanes(stint);
  const candidate = await iteration.examine('', { mayBeEmpty: true });
  const early = decideWithoutLanes(stint, candidate);
  const cycle = early ? null : await hearLanes(stint, candidate);
  const gate = await conclude(stint, candidate, early ?? decide(cycle as Cycle, sprint.settings.mode), cycle);

  await noteCheckOutput(sprint, `${key}/check-output`);
  // A quick sprint has no tester, fix or lane, so nobody has reviewed what is in its checkout.
  const { quick } = sprint.settings;
  const subject = quick ? 'keep what changed in the checkout' : 'tests and fixes on the merged tasks';
  const message = `review(${iteration.number}): ${subject}`;
  const refusal = await commitCheckout(sprint, `${key}/commit`, message, { isForeign: quick });
  if (gate.passed && refusal) return refused(refusal);
  if (gate.passed) {
    const { tip } = sprint.branches.integration;
    const held = await sprint.run.step(`${key}/unchanged`, (world) =>
      holdsCandidate(sprint, world, candidate),
    );
    if (typeof held === 'object') return refused(held);
    const passed = { candidate, tip, isOverride: gate.override !== null };
    return { passed: held ? passed : null, setback: null };
  }
  if (gate.decision.reason === 'coverage_gap' && !gate.guidance) return { passed: null, setback: null };
  const explanation = gate.guidance
    ? `The operator sent it back: ${gate.guidance}`
    : gate.decision.explanation;
  return { passed: null, setback: { explanation, checks: prompts.redChecks(candidate), cycle } };
}

/**
 * Between the gate and the commit there may have been a question, or a whole night with no host. Where the commit
 * is the candidate's and yet fails a check, that check is the answer.
 */
async function holdsCandidate(
  sprint: Sprint,
  world: StepWorld,
  candidate: Candidate,
): Promise<boolean | CheckResult> {
  const { run, branches } = sprint;
  const request = { id: `${run.id}/${candidate.iteration}/checked`, branch: branches.integration.branch };
  const { head } = await world.position();
  const isUnchanged =
    (await world.changedSince(candidate)).length + (await uncommittedWork(sprint, world)).length === 0;
  if (head !== branches.integration.tip || !isUnchanged) return false;
  // The operator may have had files of their own committed just now, and that commit needs a gate.
  return (await world.checkCommitted(candidate, request)) ?? (await world.position()).head === head;
}

function refused(check: CheckResult): Verdict {
  const explanation = `The work passed, but cannot be committed: ${check.command} failed (${check.ending}).`;
  return { passed: null, setback: { explanation, checks: [{ ...check, advisory: false }], cycle: null } };
}

/** No lane is paid for where its word could not change the gate. */
function decideWithoutLanes({ sprint, iteration }: Stint, candidate: Candidate): Decision | null {
  const open = openIds(sprint).map((id) => `${id} (${sprint.leases.get(id)?.reason || 'not begun'})`);
  if (open.length > 0) return plainDecision('leases_open', `not merged: ${open.join(', ')}`);
  if (candidate.empty) return plainDecision('empty_change', 'the merged work changes no file');
  if (!iteration.isWorthJudging(candidate)) return plainDecision('checks_failed', 'a check is red');
  return sprint.settings.quick ? plainDecision(null, 'the task is reviewed and merged') : null;
}

/** From the third cycle on, work that has not converged is the operator's to decide. */
async function conclude(
  { sprint, iteration }: Stint,
  candidate: Candidate,
  decision: Decision,
  cycle: Cycle | null,
): Promise<Gate & { guidance: string | null }> {
  if (!cycle || decision.passed || sprint.cycles.length < MOST_REVIEW_CYCLES) {
    const gate = await iteration.gate(candidate, decision);
    return { ...gate, guidance: gate.override?.reason ?? null };
  }
  const isGrave =
    cycle.issues.some(({ severity }) => severity === 'P1') || cycle.lanes.some(({ gap }) => gap);
  const advice = isGrave
    ? 'send it back, since it has a P1 or a part that nobody reviewed'
    : 'accept it with the risks noted, if you can live with these findings';
  const views = cycle.lanes.map(({ lane, summary }) => `${lane}: ${summary}`);
  const { gate, answer } = await iteration.escalate(candidate, decision, {
    text: `The lanes have not converged in ${sprint.cycles.length} cycles: ${decision.explanation}.`,
    detail: [issueRows(cycle.issues), views.join('\n'), `Recommended: ${advice}.`]
      .filter(Boolean)
      .join('\n\n'),
    choices: [
      { id: 'accept', label: 'Accept', accepts: true },
      { id: 'accept-with-risks', label: 'Accept, with the risks noted', needs: 'text', accepts: true },
      { id: 'send-back', label: 'One more cycle, with guidance', needs: 'text' },
    ],
  });
  return { ...gate, guidance: answer.choice === 'send-back' ? answer.text : null };
}
