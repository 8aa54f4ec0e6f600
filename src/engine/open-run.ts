import type { Pass } from './pass.ts';
import { iterationRecord, ownKey, playersOf } from './queries.ts';
import { CHOICES } from './questions.ts';
import type { Iteration, Run, SideWork } from './run.ts';
import { amend } from './steps/amendment.ts';
import { ask } from './steps/ask.ts';
import { baseOf, type CheckStanding, establishBase, underStandings } from './steps/baseline.ts';
import { examine, takeUnchecked } from './steps/candidate.ts';
import { commitsOf } from './steps/commits.ts';
import { confirmDirtyCheckout } from './steps/dirty-checkout.ts';
import { escalate } from './steps/escalation.ts';
import { passGate } from './steps/gate.ts';
import { beginIteration, mayBeginAnother } from './steps/iteration.ts';
import { isWorthJudging, takePosition, takeReview, takeWork, tryWork } from './steps/jobs.ts';
import { writeRecords } from './steps/records.ts';
import { hearRulings } from './steps/rulings.ts';
import { addSeat, removeSeat } from './steps/seating.ts';
import { step } from './steps/step.ts';
import { submit, waiveSubmission } from './steps/submission.ts';
import type { Label } from './vocabulary.ts';
import { worldOf } from './world.ts';

/** Binds the steps to one pass. */
export async function openRun(pass: Pass): Promise<Run> {
  const { plan } = pass.state;
  await confirmDirtyCheckout(pass);
  const checks = await establishBase(pass);
  let position = 0;
  const begin = (label: Label | null): Iteration =>
    openIteration(pass, beginIteration(pass, ++position, label), checks);

  return {
    ...openSideWork(pass),
    id: pass.state.id,
    base: baseOf(pass.state),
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
      while (await mayBeginAnother(pass, position + 1)) yield begin(labelOf?.(position + 1) ?? null);
    },
    begin: async (label) => begin(label),
    step: (key, work) =>
      step(pass, ownKey(key), () => work({ ...worldOf(pass), ...commitsOf(pass, ownKey(key)) })),
    ask(key, question) {
      const choices = [...question.choices, CHOICES.stop];
      return ask(pass, { ...question, key: ownKey(key), byProtocol: true, role: null, choices });
    },
    check: (key) =>
      step(pass, ownKey(key), async () => {
        pass.record({ type: 'checks.started', iteration: pass.state.iteration });
        const results = underStandings(await pass.ports.workspace.runChecks(pass.signal), checks);
        pass.record({ type: 'checks.finished', checks: results });
        return results;
      }),
    show: (board) => pass.show(board),
    conversations: (key) => step(pass, `protocol/${key}`, () => Object.fromEntries(pass.state.conversations)),
    players: (key) => step(pass, `protocol/${key}`, () => playersOf(pass.state)),
    today: (key) => step(pass, `protocol/${key}`, () => new Date().toLocaleDateString('sv')),
    writeRecords: (key, files) => writeRecords(pass, key, files),
    async announce(key, markdown) {
      if (!pass.finished(`protocol/${key}`)) {
        pass.record({ type: 'report.given', key: `protocol/${key}`, markdown });
      }
    },
  };
}

function openSideWork(pass: Pass): SideWork {
  const { worktrees } = pass.ports.workspace;
  return {
    seat: async (key, seating) => addSeat(pass, key, seating),
    unseat: (key, role) => removeSeat(pass, key, role),
    openWorktree: (key, name) => step(pass, ownKey(key), () => worktrees.open(name, pass.signal)),
    collect: (key, worktree) => step(pass, ownKey(key), () => worktrees.collect(worktree)),
    closeWorktree: (key, worktree) => step(pass, ownKey(key), () => worktrees.close(worktree)),
    submit: (key, offer) => submit(pass, key, offer),
    waive: async (key, label, reason) => waiveSubmission(pass, key, label, reason),
    review: (role, submission, job) => takeReview(pass, role, submission, job),
  };
}

function openIteration(pass: Pass, number: number, checks: CheckStanding[]): Iteration {
  return {
    number,
    work: (role, job) => takeWork(pass, number, role, job),
    attempt: (role, job) => tryWork(pass, number, role, job),
    examine: (claim, expectation = {}) => examine(pass, number, checks, claim, expectation),
    snapshot: () => takeUnchecked(pass, number),
    isWorthJudging: (candidate) => isWorthJudging(pass, candidate),
    hearRulings: (role, candidate, job) => hearRulings(pass, role, candidate, job),
    panel(stage) {
      const { secondOpinions } = iterationRecord(pass.state, number);
      return [...pass.state.plan.seats, ...secondOpinions].filter((seat) => seat.stage === stage);
    },
    review: (role, candidate, job) => takeReview(pass, role, candidate, job),
    amend: (candidate, mayWrite) => amend(pass, candidate, checks, mayWrite),
    position: (role, candidate, brief) => takePosition(pass, role, candidate, brief),
    gate: (candidate, decision) => passGate(pass, candidate, decision),
    escalate: (candidate, decision, escalation) => escalate(pass, candidate, decision, escalation),
  };
}
