import { CHOICES, isOwnEscalation } from '../../questions.ts';
import { type Candidate, type SideWorktree, sideWorktreeSchema } from '../../vocabulary.ts';
import {
  amendmentKey,
  authorOf,
  BASELINE_KEY,
  currentIteration,
  iterationRecord,
  keysFrom,
  runningTurns,
} from '../queries.ts';
import type { RunState, TaskRecord } from '../state.ts';
import { taskAt } from '../tasks.ts';
import { type Handlers, letLapse, withdraw } from './handlers.ts';
import { renameSteps } from './rename-steps.ts';

const FAILURES_OF_ALL_TASKS = ['login', 'quota', 'rate-limit', 'not-started'];

export const runHandlers = {
  'run.started'() {},

  'run.finished'(state, { outcome, tree, patch, unfinished = {} }) {
    state.unfinished = unfinished;
    state.patch = patch ?? null;
    state.outcome = outcome;
    state.finalTree = tree ?? null;
    state.committed = null;
    state.controls.stopping = false;
    state.controls.frozen = false;
    state.controls.held.clear();
    state.questions = [];
    dropWorkInProgress(state);
  },

  'run.reopened'(state) {
    state.outcome = null;
    state.warnings = state.warnings.filter((text) => !state.warningsOfStop.includes(text));
    state.warningsOfStop = [];
    letLapse(state);
  },

  'run.amended'(state, { seq, key, text, maxIterations }) {
    state.outcome = null;
    state.caps = { ...state.caps, maxIterations };
    state.additions.push({ id: seq, text });
    state.notes.push({ id: seq, role: authorOf(state).role, text, forAnyAuthor: true });
    state.steps.set(key, { result: text });
    state.hasWaited = true;
  },

  'result.committed'(state, event) {
    state.landings.push(event);
    state.committed = event;
    state.finalTree = event.tree;
    state.restingTree = event.tree;
    state.commitRefusals = [];
  },

  'result.pushed'(state, event) {
    state.pushed = event;
  },

  'journal.migrated'(state, event) {
    state.version = event.v;
    renameSteps(state, event);
  },

  'protocol.reloaded'(state, { sources }) {
    state.sources = sources;
  },

  'cap.set'(state, { key, maxIterations }) {
    state.caps = { ...state.caps, maxIterations };
    state.steps.set(key, { result: null });
  },

  'run.restarted'(state) {
    for (const record of state.iterations) record.abandoned = true;
    state.iteration = 0;
    state.conversations.clear();
  },

  'host.started'(state) {
    state.hasWaited = state.base !== null;
    dropWorkInProgress(state);
  },

  'host.woke'(state, { sleptMs }) {
    state.workedMs = Math.max(0, state.workedMs - sleptMs);
  },

  'warning.raised'(state, { text, isOfStop }) {
    if (!state.warnings.includes(text)) state.warnings.push(text);
    if (isOfStop) state.warningsOfStop.push(text);
  },

  'step.finished'(state, { key, result }) {
    state.steps.set(key, { result });
  },

  'report.given'(state, { key, markdown }) {
    state.steps.set(key, { result: null });
    state.reports.set(key, markdown);
  },

  'memo.kept'(state, { name, value }) {
    state.memos.set(name, value);
  },

  'board.shown'(state, { board }) {
    state.board = board;
  },

  'pipeline.shown'(state, { iteration, stages }) {
    iterationRecord(state, iteration).pipeline = stages;
  },

  'document.shown'(state, { title, markdown }) {
    state.documents.delete(title);
    if (markdown !== null) state.documents.set(title, markdown);
  },

  'seat.added'(state, { key, seat }) {
    state.seats = state.seats.filter(({ role }) => role !== seat.role);
    const lastOfKind = state.seats.findLastIndex(({ role, like }) => (like ?? role) === seat.like);
    state.seats.splice(lastOfKind + 1, 0, seat);
    state.added.add(seat.role);
    state.steps.set(key, { result: null, seating: { role: seat.role, isOpen: true } });
  },

  'seat.removed'(state, { key, role }) {
    state.added.delete(role);
    state.steps.set(key, { result: null, seating: { role, isOpen: false } });
  },

  'command.judged'() {},

  'step.held'(state, { unit, label }) {
    const { controls } = state;
    state.hasWaited = true;
    if (controls.stepAhead) controls.released.add(unit);
    else controls.held.set(unit, label);
    controls.stepAhead = false;
  },

  'steps.superseded'(state, { keys }) {
    const current = currentIteration(state);
    const reviewed = current && state.steps.get(current.candidateKey);
    if (current?.candidate && reviewed && keys.includes(amendmentKey(current.candidateKey))) {
      current.candidate = reviewed.result as Candidate;
    }
    const isPickedAnew = state.pick?.wasChanged && keys[0] === keysFrom(state, state.pick.key)[1];
    if (keys.includes(BASELINE_KEY)) state.baseline = null;
    if (state.controls.restoring !== null) state.controls.abandonedForks.push(...forksOpenedBy(state, keys));
    for (const key of keys) {
      const turn = state.steps.get(key)?.turn;
      const record = turn && iterationRecord(state, turn.iteration);
      if (turn && !turn.submission && record && !record.abandoned) record.reviews.delete(turn.role);
      state.steps.delete(key);
      state.reports.delete(key);
      if (state.pick?.key === key) state.pick = null;
      state.timesSuperseded.set(key, (state.timesSuperseded.get(key) ?? 0) + 1);
    }
    letLapse(state);
    // Another pick takes back the closing of the rivals' seats, but their work is over.
    state.added = new Set([...addedSeats(state)].filter((role) => !isPickedAnew || state.added.has(role)));
    // The operator asked to decide this iteration, and that holds for its next gate too.
    if (state.questions.some(isOwnEscalation)) state.controls.nextGate = 'escalate';
    state.outcome = null;
    state.checking = false;
    state.examining.clear();
    state.gate = null;
    state.questions = [];
    state.controls.held.clear();
    state.controls.released.clear();
  },

  'question.asked'(state, { id, key, kind, byProtocol, text, detail, role, choices }) {
    if (kind === 'fault') dropWorkInProgress(state);
    state.hasWaited = true;
    state.questionsAsked++;
    const task = taskAt(state, key);
    if (task && kind === 'task-error') dropChecks(state, task);
    state.questions.push({ id, key, kind, byProtocol, text, detail, role, choices, task: task?.id ?? null });
    if (kind === 'gate' || kind === 'pick') state.controls.nextGate = null;
    // An agent is still at work while its command waits. And any task that took the place would meet the same login.
    const failure = state.setbacks.get(key)?.at(-1)?.failure?.kind ?? '';
    if (task && kind !== 'command' && !FAILURES_OF_ALL_TASKS.includes(failure)) task.hasSlot = false;
  },

  'question.answered'(state, { id, choice, text }) {
    const question = state.questions.find((open) => open.id === id);
    if (!question) return;
    state.questions = state.questions.filter((open) => open !== question);
    // Stopping answers nothing: a step that still needs the answer asks again on resume.
    if (choice === CHOICES.stop.id) return;
    const task = taskAt(state, question.key);
    if (task && choice === CHOICES.giveUp.id) {
      Object.assign(task, { givenUpAt: question.text.replace(`Task ${task.id}: `, ''), hasSlot: false });
      withdraw(state, (open) => open.task === task.id && open.kind !== 'command');
      return;
    }
    const failedTurn = state.setbacks.get(question.key)?.at(-1);
    if (!failedTurn) {
      state.steps.set(question.key, { result: { choice, text } });
      return;
    }
    state.setbacks.delete(question.key);
    if (choice !== CHOICES.skip.id) return;
    state.steps.set(question.key, { result: null, turn: failedTurn });
    if (!failedTurn.submission)
      iterationRecord(state, failedTurn.iteration).reviews.set(failedTurn.role, null);
  },

  'question.withdrawn'(state, { id }) {
    state.questions = state.questions.filter((open) => open.id !== id);
  },
} satisfies Partial<Handlers>;

/** What a dead host or a fault left unfinished is nobody's failure, and simply runs again. */
function dropWorkInProgress(state: RunState): void {
  state.checking = false;
  state.examining.clear();
  for (const task of state.tasks.values()) if (task.landing !== 'committing') task.landing = null;
  // Whoever wanted to run the command is gone.
  withdraw(state, ({ kind }) => kind === 'command');
  for (const turn of runningTurns(state)) {
    turn.state = 'failed';
    turn.failure = { kind: 'interrupted', message: 'The run was cut off.', lastLines: [] };
  }
}

/** An error has ended whatever Enbanc was checking for the task. */
function dropChecks(state: RunState, task: TaskRecord): void {
  task.landing = null;
  for (const key of state.examining) if (taskAt(state, key) === task) state.examining.delete(key);
}

/** The worktrees that these steps have opened, and that are still open. */
function forksOpenedBy({ steps }: RunState, keys: string[]): SideWorktree[] {
  return keys
    .filter((key) => key.endsWith('/opened') && !steps.has(key.replace(/opened$/, 'closed')))
    .flatMap((key) => sideWorktreeSchema.safeParse(steps.get(key)?.result).data ?? []);
}

function addedSeats({ steps }: RunState): Set<string> {
  const added = new Set<string>();
  for (const { seating } of steps.values()) {
    if (seating?.isOpen) added.add(seating.role);
    else if (seating) added.delete(seating.role);
  }
  return added;
}
