import { iterationRecord } from '../queries.ts';
import { isOwnEscalation } from '../questions.ts';
import { type Handlers, withdraw } from './handlers.ts';

export const workHandlers = {
  'base.taken'(state, { base }) {
    state.base = base;
  },

  'checks.started'(state) {
    state.checking = true;
  },

  'checks.finished'(state) {
    state.checking = false;
  },

  'submission.examined'(state, { submission }) {
    state.submissions.set(submission.key, submission);
    state.steps.set(submission.key, { result: submission });
  },

  'baseline.checked'(state, { checks, rewritten }) {
    state.checking = false;
    state.baseline = { checks, rewritten };
  },

  'iteration.started'(state, { key, iteration, label }) {
    state.iteration = iteration;
    state.iterations.push({
      number: iteration,
      label,
      candidate: null,
      reviews: new Map(),
      secondOpinions: [],
      escalated: null,
      gate: null,
      timesOutdated: 0,
      abandoned: false,
    });
    state.steps.set(key, { result: iteration });
  },

  'candidate.examined'(state, { key, candidate }) {
    state.checking = false;
    iterationRecord(state, candidate.iteration).candidate = candidate;
    state.steps.set(key, { result: candidate });
  },

  'candidate.restored'(state, { replaced }) {
    state.replaced = replaced;
    state.controls.restoring = null;
  },

  'candidate.outdated'(state, { iteration }) {
    const record = iterationRecord(state, iteration);
    record.timesOutdated++;
    record.candidate = null;
    record.escalated = null;
    record.gate = null;
  },

  'gate.escalated'(state, { iteration, decision }) {
    iterationRecord(state, iteration).escalated = decision;
  },

  'gate.reached'(state, { key, iteration, decision, hold }) {
    const { controls } = state;
    // A step given ahead of time never carries a run past a break, which exists to be looked at.
    const released = controls.stepAhead && hold === null;
    state.gate = { key, iteration, decision, hold, released, override: null };
    controls.stepAhead = false;
    controls.nextGate = null;
  },

  'gate.decided'(state, { key, iteration, passed, decision, override }) {
    const gate = { key, passed, decision, override };
    iterationRecord(state, iteration).gate = gate;
    state.steps.set(key, { result: gate });
    state.gate = null;
    withdraw(state, isOwnEscalation);
  },
} satisfies Partial<Handlers>;
