import {
  type Candidate,
  type CheckResult,
  type Decision,
  type Escalation,
  type Gate,
  prompts,
  type Round,
  repo,
  type StepWorld,
} from 'enbanc';
import { laneBrief } from '../briefs.ts';
import { commitCheckout, noteCheckOutput, uncommittedWork } from '../commits.ts';
import { laneFile } from '../ops/documents.ts';
import { laneFileName } from '../ops/folder.ts';
import { checkpoint, enterPhase, writeFiles } from '../ops/records.ts';
import { issueRows } from '../ops/rows.ts';
import { laneSchema } from '../replies.ts';
import { combineLanes, decide, gapIn, type LaneReview, toReview } from '../rules/convergence.ts';
import { MOST_REVIEW_CYCLES } from '../rules/lease.ts';
import { nameOf, playerAt, poolOf } from '../rules/pairing.ts';
import { type Cycle, isWork, openIds, type Rejection, type Sprint } from '../sprint.ts';

/** With neither field, the work needs nothing but another review. */
interface ReviewResult {
  /** The tip of the integration branch holds exactly this candidate. */
  passed?: { gate: Gate; candidate: Candidate };
  sentBack?: Rejection;
}

/** Phase 3: the checks, the lanes, the gate and a commit. */
export async function review(round: Round, sprint: Sprint): Promise<ReviewResult> {
  const { quick, mode } = sprint.settings;
  await enterPhase(round, sprint, '3 review');
  // An edit at the gate takes back every step after the candidate, so the lanes are seated before it.
  if (!quick && openIds(sprint).length === 0) await seatLanes(round, sprint);
  const candidate = await round.candidate({ mayBeEmpty: true });

  const early = decideWithoutLanes(round, sprint, candidate);
  const cycle = early ? null : await runLanes(round, sprint, candidate);
  const decision = early ?? decide(cycle as Cycle, mode);
  const escalate = cycle && !decision.passed ? escalationOf(sprint, cycle, decision) : null;
  const gate = await round.gate(candidate, decision, { escalate });
  await noteCheckOutput(round, sprint);

  // A quick sprint has no tester, fix or lane, so nobody has reviewed what is in its checkout.
  const subject = quick ? 'keep what changed in the checkout' : 'tests and fixes on the merged tasks';
  const refusal = await commitCheckout(round, sprint, `review(${round.number}): ${subject}`, {
    gate: gate.passed ? gate : undefined,
    needsApproval: quick,
  });
  if (gate.passed) {
    const result = refusal ?? (await round.step('verify', (world) => verifyCommit(sprint, world, candidate)));
    if (typeof result === 'object') return { sentBack: uncommittable(result) };
    return result ? { passed: { gate, candidate } } : {};
  }

  const guidance =
    gate.answer?.choice === 'send-back' ? gate.answer.text : !gate.answer && gate.override?.reason;
  if (gate.decision.reason === 'coverage_gap' && !guidance) return {};
  const explanation = guidance ? `The operator sent it back: ${guidance}` : gate.decision.explanation;
  return { sentBack: { explanation, checks: prompts.redChecks(candidate), cycle } };
}

/** The decision, where no lane could change it. Null where the lanes must review. */
function decideWithoutLanes(round: Round, sprint: Sprint, candidate: Candidate): Decision | null {
  const fail = (reason: string, explanation: string): Decision => ({ passed: false, reason, explanation });
  const open = openIds(sprint).map((id) => `${id} (${sprint.leases.get(id)?.reason || 'not begun'})`);
  if (open.length > 0) return fail('leases_open', `not merged: ${open.join(', ')}`);
  if (candidate.empty) return fail('empty_change', 'the merged work changes no file');
  if (!round.isWorthJudging(candidate)) return fail('checks_failed', 'a check is red');
  return sprint.settings.quick ? { passed: true, explanation: 'the task is reviewed and merged' } : null;
}

/**
 * The analyst's agent plays the architecture lane, and the reviewer's agents share the others. A lane keeps its
 * seat, with any reassignment or fallback, until the operator gives the analyst's or reviewer's role to another agent.
 */
async function seatLanes(round: Round, { settings, lanePlayers }: Sprint): Promise<void> {
  const pools = await round.step('lanes', ({ seat }) => ({
    analyst: poolOf(seat('analyst')),
    reviewer: poolOf(seat('reviewer')),
  }));
  for (const [place, lane] of settings.lanes.entries()) {
    const pool = lane === 'architecture' ? pools.analyst : pools.reviewer;
    const player = playerAt(pool, place);
    if (lanePlayers.get(lane) === nameOf(player)) continue;
    lanePlayers.set(lane, nameOf(player));
    await round.seat('reviewer', { as: lane, player, fallback: pool.fallback });
  }
}

/** All lanes review the candidate at once, and none sees another's review. */
async function runLanes(round: Round, sprint: Sprint, candidate: Candidate): Promise<Cycle> {
  const { lanes, mode } = sprint.settings;
  const changed = candidate.files.map(({ path }) => path).filter((path) => isWork(sprint, path));
  const reviews = await Promise.all(
    lanes.map(async (lane): Promise<LaneReview> => {
      const { reply } = await round.reviewBy(lane, candidate, laneBrief(sprint, lane, candidate), {
        job: 'lane',
        reply: laneSchema,
        toReview: (given) => toReview(given, mode, gapIn(given, changed) === null),
      });
      return { ...reply, lane, gap: gapIn(reply, changed) };
    }),
  );
  const cycle = { ...combineLanes(reviews), dispositions: [] };
  sprint.cycles.push(cycle);

  const files = reviews.map((each) => [laneFileName(each.lane), laneFile(each, candidate, mode)]);
  await writeFiles(round, sprint, Object.fromEntries(files));
  await checkpoint(round, sprint);
  return cycle;
}

/** From the third cycle on, the operator decides on work that has not converged. */
function escalationOf({ cycles }: Sprint, { issues, lanes }: Cycle, decision: Decision): Escalation | null {
  if (cycles.length < MOST_REVIEW_CYCLES) return null;
  const isGrave = issues.some(({ severity }) => severity === 'P1') || lanes.some(({ gap }) => gap);
  const advice = isGrave
    ? 'send it back, since it has a P1 or a part that nobody reviewed'
    : 'accept it with the risks noted, if you can live with these findings';
  const views = lanes.map(({ lane, summary }) => `${lane}: ${summary}`);
  return {
    text: `The lanes have not converged in ${cycles.length} cycles: ${decision.explanation}.`,
    detail: [issueRows(issues), views.join('\n'), `Recommended: ${advice}.`].filter(Boolean).join('\n\n'),
    choices: {
      accept: { label: 'Accept', accepts: true },
      'accept-with-risks': { label: 'Accept, with the risks noted', needs: 'text', accepts: true },
      'send-back': { label: 'One more cycle, with guidance', needs: 'text' },
    },
  };
}

/**
 * Whether HEAD holds exactly the candidate, which may have changed while a question waited or the run was stopped.
 * If it does and a check fails on the commit all the same, returns that check.
 */
async function verifyCommit(
  sprint: Sprint,
  world: StepWorld,
  candidate: Candidate,
): Promise<boolean | CheckResult> {
  const { branch, tip } = sprint.branches.integration;
  const isAtTip = async (): Promise<boolean> =>
    (await repo.findCommit(new repo.Git(world.root), 'HEAD')) === tip;
  const differing = [...(await world.changedSince(candidate)), ...(await uncommittedWork(sprint, world))];
  if (differing.length > 0 || !(await isAtTip())) return false;
  // During this check the operator may have files of their own committed, and that commit needs another gate.
  return (await world.checkCommitted(candidate, { branch })) ?? isAtTip();
}

function uncommittable(check: CheckResult): Rejection {
  const explanation = `The work passed, but cannot be committed: ${check.command} failed (${check.ending}).`;
  return { explanation, checks: [{ ...check, advisory: false }], cycle: null };
}
