import { isGuard } from '../../gate/guards.ts';
import { isOwnEscalation } from '../../questions.ts';
import { iterationRecord, playerKey, RAN_OUT, seatOf } from '../queries.ts';
import type { RunState, Turn } from '../state.ts';
import { forgiveSetbacks, type Handlers, letLapse, reseat, withdraw } from './handlers.ts';

export const operatorHandlers = {
  'operator.paused'({ controls }) {
    controls.paused = true;
    controls.stepAhead = false;
  },

  'operator.continued'(state) {
    const { controls } = state;
    controls.paused = false;
    controls.frozen = false;
    controls.stepAhead = false;
    controls.held.clear();
    controls.released.clear();
    releaseGate(state);
  },

  'operator.froze'({ controls }) {
    controls.frozen = true;
  },

  'operator.thawed'({ controls }) {
    controls.frozen = false;
    if (!controls.paused) controls.held.clear();
  },

  'operator.stepped'(state) {
    const { controls } = state;
    const releasesSomething = controls.held.size > 0 || (state.gate !== null && !state.gate.released);
    controls.stepAhead = controls.paused && !releasesSomething;
    controls.paused = true;
    controls.frozen = false;
    for (const unit of controls.held.keys()) controls.released.add(unit);
    controls.held.clear();
    releaseGate(state);
  },

  'operator.stopped'({ controls }) {
    controls.stopping = true;
  },

  'operator.set-break'({ controls }, { mode }) {
    controls.breakMode = mode;
  },

  'operator.held-next-gate'({ controls }, { escalate }) {
    controls.nextGate = escalate ? 'escalate' : (controls.nextGate ?? 'hold');
  },

  'operator.released-gate'(state) {
    releaseGate(state);
  },

  'operator.overrode'(state, { seq, passed, reason, amends }) {
    if (amends) state.additions.push({ id: seq, text: reason });
    if (state.gate) state.gate.override = { passed, reason };
    releaseGate(state);
    withdraw(state, isGuard);
  },

  'operator.allowed'(state, { ids }) {
    for (const id of ids) state.allowed.add(id);
  },

  'operator.allowed-divergence'({ steps }) {
    for (const step of steps.values()) step.mayLapse = true;
  },

  'operator.sent-back'(state, { reason, explanation }) {
    if (!state.gate) return;
    state.gate.decision = { ...state.gate.decision, passed: false, reason, explanation };
    state.gate.override = null;
    releaseGate(state);
  },

  'operator.waived'(state, { id, reason, isFalse = false }) {
    const finding = state.findings.get(id);
    if (finding) state.waivers.set(id, { finding, reason, isFalse, iteration: state.iteration });
    // The question is put again, without this finding, if any other holds the gate.
    withdraw(state, ({ kind }) => kind === 'outvoted');
  },

  'operator.noted'(
    state,
    { seq, role, text, interrupts, amends, forAnyAuthor, task = seatOf(state, role).task },
  ) {
    if (amends) state.additions.push({ id: seq, text, task });
    state.notes.push({ id: seq, role, text, forAnyAuthor: Boolean(amends || forAnyAuthor), task });
    if (interrupts) interrupt(state, role, 'message');
  },

  'operator.commented'(state, { seq, finding, tree, part }) {
    const subject = { tree, part, isText: false, isApart: part !== null };
    const isLate = state.iteration === 0 || iterationRecord(state, state.iteration).gate !== null;
    state.comments.push({ finding, subject, seq, iteration: state.iteration + Number(isLate) });
    state.findings.set(finding.id, finding);
    state.foundIn.set(finding.id, subject);
    // The question is put again, with this finding among those that it is about.
    withdraw(state, ({ kind }) => kind === 'outvoted');
  },

  'operator.retried'(state, { role }) {
    interrupt(state, role, 'retry');
    state.rateLimits.delete(playerKey(seatOf(state, role)));
    forgiveSetbacks(state, role);
  },

  'operator.reassigned'(state, { role, agent, model }) {
    reseat(state, role, { agent, model });
  },

  'operator.seated'(state, { iteration, seat }) {
    const lastOfStage = state.seats.findLastIndex(({ stage }) => stage === seat.stage);
    state.seats.splice(lastOfStage + 1, 0, seat);
    iterationRecord(state, iteration).secondOpinions.push(seat);
  },

  'operator.convened'(state, { iteration }) {
    iterationRecord(state, iteration).isConvened = true;
  },

  'operator.changed-caps'(state, { caps }) {
    if (caps.maxIterations !== state.caps.maxIterations) {
      letLapse(state);
      for (const key of state.steps.keys()) if (key.startsWith(RAN_OUT)) state.steps.delete(key);
    }
    state.caps = caps;
    withdraw(state, ({ kind }) => kind === 'limit' || kind === 'exhausted');
  },

  'operator.acted'() {},

  'operator.picked'(state, { submission }) {
    const { pick } = state;
    if (!pick) return;
    Object.assign(pick, { chosen: submission, wasChanged: true });
    for (const work of state.forkWork.values()) {
      for (const { key } of work) Object.assign(state.subjects.get(key) ?? {}, { isApart: true });
    }
    for (const later of state.iterations.slice(pick.iteration)) later.abandoned = true;
    state.iteration = pick.iteration;
    state.conversations.clear();
  },

  'operator.rewound'(state, { iteration }) {
    for (const later of state.iterations.slice(iteration)) later.abandoned = true;
    iterationRecord(state, iteration).gate = null;
    state.iteration = iteration;
    // They remember work that is gone.
    state.conversations.clear();
    state.controls.restoring = iteration;
  },
} satisfies Partial<Handlers>;

function releaseGate(state: RunState): void {
  if (state.gate) state.gate.released = true;
  withdraw(state, isOwnEscalation);
}

function interrupt(state: RunState, role: string, why: Turn['interruption']): void {
  const turn = state.lastTurns.get(role);
  if (turn?.state === 'running') turn.interruption = why;
}
