import type { EventBody } from '../events.ts';
import type { Pass } from '../pass.ts';
import { listed } from '../quantities.ts';
import { candidateKey, iterationRecord, keysFrom, redChecks, waitingGate } from '../queries.ts';
import { CHOICES, escalationQuestion } from '../questions.ts';
import type { DecidedGate, OpenGate, RunState } from '../state.ts';
import type { Candidate, Decision } from '../vocabulary.ts';
import { ask, questionAsked } from './ask.ts';

/** Files that change under the reviews this often are being written by something that will not stop. */
const MAX_TIMES_OUTDATED = 3;

export async function passGate(pass: Pass, candidate: Candidate, proposed: Decision): Promise<DecidedGate> {
  const { state } = pass;
  const { iteration } = candidate;
  const key = `${iteration}/${candidate.tree.slice(0, 12)}/gate`;
  const decided = pass.finished<DecidedGate>(key);
  if (decided) return decided.result;

  if (state.gate?.key !== key) reachGate(pass, key, iteration, underChecks(proposed, candidate));
  for (;;) {
    await pass.until((now) => waitingGate(now) === null);
    const tree = await pass.effect(() => pass.ports.workspace.currentTree());
    if (tree !== candidate.tree) await reviewAgain(pass, candidate, tree);
    // The operator may have paused while git was at work.
    if (!state.gate || waitingGate(state)) continue;
    const { decision, override } = state.gate;
    const gate = { key, passed: override?.passed ?? decision.passed, decision, override };
    pass.record({ type: 'gate.decided', iteration, ...gate });
    return gate;
  }
}

/** The events that set aside a candidate's checks, reviews and gate, because its files have changed. */
export function outdate(state: RunState, iteration: number, paths: string[]): EventBody[] {
  const keys = keysFrom(state, candidateKey(iteration));
  return [
    { type: 'candidate.outdated', iteration, paths },
    { type: 'steps.superseded', keys, why: `${listed(paths)} changed after the review` },
  ];
}

/** Checks outrank judges. */
function underChecks(decision: Decision, candidate: Candidate): Decision {
  const red = redChecks(candidate).map(({ command, ending }) => `${command} is red (${ending})`);
  if (red.length === 0) return decision;
  return { ...decision, passed: false, reason: 'checks_failed', explanation: red.join('; ') };
}

function reachGate(pass: Pass, key: string, iteration: number, decision: Decision): void {
  const { state } = pass;
  const events: EventBody[] = [
    { type: 'gate.reached', key, iteration, decision, hold: breakAt(pass, decision) },
  ];
  if (state.controls.nextGate === 'escalate') {
    events.push(questionAsked(state, escalationQuestion({ key, iteration, decision })));
  }
  pass.record(...events);
}

function breakAt({ state, ports }: Pass, decision: Decision): OpenGate['hold'] {
  const mode = state.controls.breakMode ?? (ports.audience() === 'attached' ? 'dissent' : 'never');
  if (mode !== 'never' && decision.dissent) return 'dissent';
  return mode === 'gate' || state.controls.nextGate ? 'gate' : null;
}

async function reviewAgain(pass: Pass, candidate: Candidate, tree: string): Promise<never> {
  const { state } = pass;
  const changed = await pass.effect(() => pass.ports.workspace.changes(candidate.tree, tree));
  const paths = changed.map(({ path }) => path);
  if (iterationRecord(state, candidate.iteration).timesOutdated >= MAX_TIMES_OUTDATED) {
    await ask(pass, {
      key: `${candidateKey(candidate.iteration)}/unsettled`,
      kind: 'unsettled',
      text: `Files keep changing while they are reviewed: ${listed(paths)}.`,
      detail: 'Stop whatever writes them, or add them to .gitignore, then try again.',
      role: null,
      choices: [CHOICES.retry, CHOICES.stop],
    });
  }
  // An override was given for the files as they were, so the operator gets to see the new gate.
  const holdAgain: EventBody[] = state.gate?.override
    ? [{ type: 'operator.held-next-gate', escalate: false }]
    : [];
  return pass.restart(...outdate(state, candidate.iteration, paths), ...holdAgain);
}
