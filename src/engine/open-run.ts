import { amend } from './gate/amendment.ts';
import { baseOf, type CheckStanding, establishBase, underStandings } from './gate/baseline.ts';
import { examine, takeUnchecked } from './gate/candidate.ts';
import { confirmDirtyCheckout } from './gate/dirty-checkout.ts';
import { escalate } from './gate/escalation.ts';
import { passGate } from './gate/gate.ts';
import { hearRulings } from './gate/hear-rulings.ts';
import { submit, waiveSubmission } from './gate/submission.ts';
import { CHOICES } from './questions.ts';
import type { Iteration, Run, SideWork } from './run.ts';
import { ask } from './scope/ask.ts';
import { commitsOf } from './scope/commits.ts';
import type { Execution } from './scope/execution.ts';
import { writeRecords } from './scope/own-files.ts';
import { beginIteration, mayBeginAnother } from './scope/rounds.ts';
import { addSeat, removeSeat } from './scope/seats.ts';
import { step } from './scope/step.ts';
import { worldOf } from './scope/world.ts';
import { iterationRecord, ownKey, playersOf } from './state/queries.ts';
import { isWorthJudging, takePosition, takeReview, takeWork, tryWork } from './turn/jobs.ts';
import type { Label } from './vocabulary.ts';

/** Binds the steps to one pass. */
export async function openRun(execution: Execution): Promise<Run> {
  const { plan } = execution.state;
  await confirmDirtyCheckout(execution);
  const checks = await establishBase(execution);
  let position = 0;
  const begin = (label: Label | null): Iteration =>
    openIteration(execution, beginIteration(execution, ++position, label), checks);

  return {
    ...openSideWork(execution),
    id: execution.state.id,
    base: baseOf(execution.state),
    task: plan.task,
    settings: plan.settings,
    checks,
    skills: Object.entries(plan.skills).map(([name, { description, folder }]) => ({
      name,
      description,
      folder,
    })),
    seats: (stage) => plan.seats.filter((seat) => seat.stage === stage),
    async *iterations(labelOf) {
      while (await mayBeginAnother(execution, position + 1)) yield begin(labelOf?.(position + 1) ?? null);
    },
    begin: async (label) => begin(label),
    step: (key, work) =>
      step(execution, ownKey(key), () =>
        work({ ...worldOf(execution), ...commitsOf(execution, ownKey(key)) }),
      ),
    ask(key, question) {
      const choices = [...question.choices, CHOICES.stop];
      return ask(execution, { ...question, key: ownKey(key), byProtocol: true, role: null, choices });
    },
    check: (key) =>
      step(execution, ownKey(key), async () => {
        execution.record({ type: 'checks.started', iteration: execution.state.iteration });
        const results = underStandings(await execution.ports.workspace.runChecks(execution.signal), checks);
        execution.record({ type: 'checks.finished', checks: results });
        return results;
      }),
    show: (board) => execution.show(board),
    conversations: (key) =>
      step(execution, `protocol/${key}`, () => Object.fromEntries(execution.state.conversations)),
    players: (key) => step(execution, `protocol/${key}`, () => playersOf(execution.state)),
    today: (key) => step(execution, `protocol/${key}`, () => new Date().toLocaleDateString('sv')),
    writeRecords: (key, files) => writeRecords(execution, key, files),
    async announce(key, markdown) {
      if (!execution.finished(`protocol/${key}`)) {
        execution.record({ type: 'report.given', key: `protocol/${key}`, markdown });
      }
    },
  };
}

function openSideWork(execution: Execution): SideWork {
  const { worktrees } = execution.ports.workspace;
  return {
    seat: async (key, seating) => addSeat(execution, key, seating),
    unseat: (key, role) => removeSeat(execution, key, role),
    openWorktree: (key, name) => step(execution, ownKey(key), () => worktrees.open(name, execution.signal)),
    collect: (key, worktree) => step(execution, ownKey(key), () => worktrees.collect(worktree)),
    closeWorktree: (key, worktree) => step(execution, ownKey(key), () => worktrees.close(worktree)),
    submit: (key, offer) => submit(execution, key, offer),
    waive: async (key, label, reason) => waiveSubmission(execution, key, label, reason),
    review: (role, submission, job) => takeReview(execution, role, submission, job),
  };
}

function openIteration(execution: Execution, number: number, checks: CheckStanding[]): Iteration {
  return {
    number,
    work: (role, job) => takeWork(execution, number, role, job),
    attempt: (role, job) => tryWork(execution, number, role, job),
    examine: (claim, expectation = {}) => examine(execution, number, checks, claim, expectation),
    snapshot: () => takeUnchecked(execution, number),
    isWorthJudging: (candidate) => isWorthJudging(execution, candidate),
    hearRulings: (role, candidate, job) => hearRulings(execution, role, candidate, job),
    panel(stage) {
      const { secondOpinions } = iterationRecord(execution.state, number);
      return [...execution.state.plan.seats, ...secondOpinions].filter((seat) => seat.stage === stage);
    },
    review: (role, candidate, job) => takeReview(execution, role, candidate, job),
    amend: (candidate, mayWrite) => amend(execution, candidate, checks, mayWrite),
    position: (role, candidate, brief) => takePosition(execution, role, candidate, brief),
    gate: (candidate, decision) => passGate(execution, candidate, decision),
    escalate: (candidate, decision, escalation) => escalate(execution, candidate, decision, escalation),
  };
}
