import { counted, listed } from '../../base/quantities.ts';
import { isProved } from '../findings/hearing.ts';
import { openBlockers } from '../findings/ledger.ts';
import { isSupervisor } from '../findings/own-findings.ts';
import { unawareOfWaivers } from '../findings/waivers.ts';
import type { EventBody } from '../journal/events.ts';
import { CHOICES, escalationQuestion } from '../questions.ts';
import { ask, questionAsked, raise } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { noteFiles, noticeEdits } from '../scope/operator-edits.ts';
import {
  iterationRecord,
  judgedIterations,
  redChecks,
  reviewsOfPart,
  subjectAt,
  waitingGate,
} from '../state/queries.ts';
import type { DecidedGate, OpenGate, RunState } from '../state/state.ts';
import type { Candidate, Decision, Override, Submission } from '../vocabulary.ts';
import { guardAt } from './guards.ts';
import { HOLD_NEXT_GATE, outdate, redoReviews } from './redo-reviews.ts';
import { hearSecondOpinions } from './second-opinion.ts';
import { iterationWarnings } from './warnings.ts';

/** Files that change under the reviews this often are being written by something that will not stop. */
const MAX_TIMES_OUTDATED = 3;

const BY_EVIDENCE = ['proved_finding', 'upheld_finding'];
const MOST_SENT_BACK = 3;

/** What the operator has said about a gate before it was reached, which is why no break stops there. */
interface Ruled {
  override: Override | null;
}

/** What a protocol brings to a gate. */
export interface Proposal {
  candidate: Candidate;
  decision: Decision;
  task: string;
}

/** Lets a decision take effect, once the checks, the guards, the operator and the files allow it. */
export async function passGate(
  execution: Execution,
  { candidate, decision: proposed, task }: Proposal,
  ruled?: Ruled,
): Promise<DecidedGate> {
  const { state } = execution;
  const { iteration } = candidate;
  const key = gateKey(candidate);
  const decided = execution.finished<DecidedGate>(key);
  if (decided) return decided.result;

  await execution.catchUp();
  await hearSecondOpinions(execution, candidate, task);
  await noteFiles(execution);
  const unaware = unawareOfWaivers(state);
  if (unaware.length > 0 && state.gate?.key !== key) {
    execution.restart(redoReviews(state, iteration, unaware, 'a finding was waived after its review'));
  }
  if (state.gate?.key !== key)
    reachGate(execution, key, candidate, underEvidence(state, proposed, candidate), ruled);
  for (;;) {
    const guard = guardAt(state);
    if (guard) await raise(execution, guard.question);
    await execution.until((now) => waitingGate(now) === null || guardAt(now) !== null);
    if (guardAt(state)) continue;
    const { workspace } = execution.ports;
    const restorePoint =
      state.plan.commits === null
        ? undefined
        : await execution.effect(() => workspace.commits.restorePoint());
    const tree = candidate.isExisting
      ? candidate.tree
      : await execution.effect(() => workspace.currentTree());
    // Work that the operator has turned down stays turned down, whatever they have mended since.
    const isTurnedDown = ruled && state.gate && !(state.gate.override ?? state.gate.decision).passed;
    if (tree !== candidate.tree && !isTurnedDown) await reviewAgain(execution, candidate, tree);
    // The operator may have paused while git was at work.
    if (!state.gate || waitingGate(state) || guardAt(state)) continue;
    const { decision, override } = state.gate;
    const gate = { key, passed: override?.passed ?? decision.passed, decision, override };
    execution.record({ type: 'gate.decided', iteration, ...gate, restorePoint });
    return gate;
  }
}

export function gateKey({ iteration, tree }: Candidate): string {
  return `${iteration}/${tree.slice(0, 12)}/gate`;
}

/** Checks outrank judges. So do a proof that has reproduced, and a finding of Enbanc's or of the operator's that a reviewer upholds. */
export function underEvidence(
  state: RunState,
  decision: Decision,
  candidate: Candidate | Submission,
): Decision {
  const failed = (reason: string, causes: string[]): Decision => ({
    ...decision,
    passed: false,
    reason,
    explanation: causes.join('; '),
  });
  const red = redChecks(candidate).map(({ command, ending }) => `${command} is red (${ending})`);
  if (red.length > 0) return failed('checks_failed', red);
  const subject = subjectAt(state, candidate.iteration, 'key' in candidate ? candidate.key : null);
  if (!subject) return decision;

  const blockers = openBlockers(state, subject);
  const proved = blockers.filter(isProved).map(({ finding }) => `the proof of ${finding.id} reproduces`);
  // A protocol that keeps its own caps counts only its own refusals. So after a few of these, the gate's guard asks.
  const sentBack = judgedIterations(state).filter(({ gate }) =>
    BY_EVIDENCE.includes(gate.decision.reason ?? ''),
  );
  if (state.caps.maxIterations === null && !candidate.isExisting && sentBack.length >= MOST_SENT_BACK)
    return decision;
  if (proved.length > 0) return failed('proved_finding', proved);
  // A review waits for nobody, so whatever would hold its gate fails it.
  if (candidate.isExisting && candidate.empty)
    return failed('empty_change', ['there is no change to review']);
  if (candidate.isExisting && blockers.length > 0) {
    return failed('open_findings', [counted(blockers.length, 'blocking finding')]);
  }
  const reviews =
    'key' in candidate
      ? reviewsOfPart(state, candidate.key)
      : iterationRecord(state, candidate.iteration).reviews;
  const upheld = [...reviews].flatMap(([role, review]) =>
    (review?.rulings ?? [])
      .filter(
        ({ id, stands }) =>
          stands && blockers.some(({ finding, holders }) => finding.id === id && holders.some(isSupervisor)),
      )
      .map(({ id }) => `${role} upholds ${id}`),
  );
  return decision.passed && upheld.length > 0 ? failed('upheld_finding', upheld) : decision;
}

function reachGate(
  execution: Execution,
  key: string,
  candidate: Candidate,
  checked: Decision,
  ruled?: Ruled,
): void {
  const { state } = execution;
  const { iteration } = candidate;
  const votes = [...iterationRecord(state, iteration).reviews.values()].flatMap((review) =>
    review?.vote && !review.excused ? review.vote : [],
  );
  const isSplit = new Set(votes).size > 1;
  // Work with a red check goes back whoever approves of it, which leaves the operator nothing to settle.
  const isOpenDissent = isSplit || (checked.dissent && redChecks(candidate).length === 0);
  const decision = {
    ...checked,
    dissent: checked.dissent || isSplit,
    warnings: [...checked.warnings, ...iterationWarnings(state, candidate, checked)],
  };
  const events: EventBody[] = [
    {
      type: 'gate.reached',
      key,
      iteration,
      decision,
      hold: ruled ? null : breakAt(execution, isOpenDissent),
    },
  ];
  if (ruled?.override) events.push({ type: 'operator.overrode', iteration, ...ruled.override });
  if (ruled && !ruled.override) events.push({ type: 'operator.released-gate', iteration });
  if (!ruled && state.controls.nextGate === 'escalate') {
    events.push(questionAsked(state, escalationQuestion({ key, iteration, decision })));
  }
  execution.record(...events);
}

/** Why the operator wants the run to wait at a decision, if they do. */
export function breakAt({ state, ports }: Execution, isOpenDissent: boolean): OpenGate['hold'] {
  const mode = state.controls.breakMode ?? (ports.audience() === 'attached' ? 'dissent' : 'never');
  if (mode !== 'never' && isOpenDissent) return 'dissent';
  return mode === 'gate' || state.controls.nextGate ? 'gate' : null;
}

export async function reviewAgain(execution: Execution, candidate: Candidate, tree: string): Promise<never> {
  const { state } = execution;
  await execution.effect(() => noticeEdits(execution, { evenWithoutWait: true }));
  const changed = await execution.effect(() => execution.ports.workspace.changes(candidate.tree, tree));
  const paths = changed.map(({ path }) => path);
  if (iterationRecord(state, candidate.iteration).timesOutdated >= MAX_TIMES_OUTDATED) {
    await ask(execution, {
      key: `${iterationRecord(state, candidate.iteration).candidateKey}/unsettled`,
      kind: 'unsettled',
      text: `Files keep changing while they are reviewed: ${listed(paths)}.`,
      detail: 'Stop whatever writes them, or add them to .gitignore, then try again.',
      role: null,
      choices: [CHOICES.retry, CHOICES.stop],
    });
  }
  // An override was given for the files as they were, so the operator gets to see the new gate.
  const holdAgain = state.gate?.override ? [HOLD_NEXT_GATE] : [];
  return execution.restart(...outdate(state, candidate.iteration, paths), ...holdAgain);
}
