import * as z from 'zod';
import { findingsTrend, ledger } from '../findings/ledger.ts';
import { labelOf } from '../findings/subject.ts';
import { workFolder } from '../plan.ts';
import { nextMove } from '../turn/retry.ts';
import type { Outcome } from '../vocabulary.ts';
import {
  costOf,
  currentIteration,
  isWorking,
  judgedIterations,
  redChecks,
  waitingGate,
  warningsOf,
} from './queries.ts';
import type { RunState, TaskRecord } from './state.ts';
import { gatesOfTask, taskState, unpassedWork } from './tasks.ts';

export type Phase = 'running' | 'paused' | 'waiting' | 'interrupted' | 'finished';
export type RoleState =
  | 'idle'
  | 'working'
  | 'quiet'
  | 'stalled'
  | 'needs-you'
  | 'frozen'
  | 'rate-limited'
  | 'interrupted'
  | 'blocked'
  | 'failed'
  | 'done';

/** What only a live host knows about a run. */
export const vitalsSchema = z.object({
  pid: z.number(),
  /** By role, for the turns that are running. */
  turns: z.record(
    z.string(),
    z.object({
      pid: z.number().nullable(),
      state: z.enum(['working', 'quiet', 'stalled', 'needs-you']),
      /** The dialog that an agent waits at. One that waits for a question in the inbox has none. */
      reason: z.string().optional(),
      servedModel: z.string().optional(),
      silentMs: z.number(),
      elapsedMs: z.number(),
    }),
  ),
});
export type Vitals = z.infer<typeof vitalsSchema>;

export const EXIT = {
  accepted: 0,
  rejected: 1,
  usage: 2,
  person: 3,
  failure: 4,
  limit: 5,
  stopped: 130,
} as const;

/** The answer of `enbanc status --json`. Scripts depend on these names. */
export function statusOf(state: RunState, records: string, vitals: Vitals | null) {
  const gate = waitingGate(state);
  const cost = costOf(state.turns);
  return {
    v: 1,
    id: state.id,
    protocol: state.plan.protocol,
    task: state.plan.task,
    dir: workFolder(state.plan),
    branch: state.plan.worktree?.branch ?? null,
    records,
    base_snapshot: state.base?.commit ?? null,
    pid: vitals?.pid ?? null,
    checks: state.plan.checks,
    state: phaseOf(state, vitals),
    outcome: state.outcome,
    started_at: state.startedAt,
    iteration: state.iteration,
    max_iterations: state.caps.maxIterations,
    frozen: state.controls.frozen,
    held: [...state.controls.held.values()],
    worked_ms: state.workedMs,
    cost_usd: cost.pricedTurns > 0 ? cost.usd : null,
    unpriced_turns: cost.unpricedTurns,
    roles: state.seats
      .filter(
        ({ role, like }) =>
          !like || state.added.has(role) || state.plan.seats.some((seat) => seat.role === role),
      )
      .map(({ role, agent, model }) => ({
        role,
        agent,
        model,
        state: roleState(state, role, vitals),
        pid: vitals?.turns[role]?.pid ?? null,
        waits_until: waitsUntil(state, role)?.toISOString() ?? null,
      })),
    gates: judgedIterations(state).map(({ number, gate: { passed, decision, override } }) => ({
      iteration: number,
      passed,
      reason: decision.reason,
      overridden: override !== null,
      explanation: decision.explanation,
    })),
    waiting_gate: gate
      ? {
          iteration: gate.iteration,
          passed: gate.decision.passed,
          reason: gate.decision.reason,
          explanation: gate.decision.explanation,
        }
      : null,
    questions: state.questions.map(({ id, kind, role, text, detail, choices, task }) => ({
      id,
      task,
      kind,
      role,
      text,
      detail,
      choices: choices.map((choice) => choice.id),
    })),
    findings: ledger(state, state.iteration).map(({ finding, status, raisedBy, proof, subject }) => {
      const { id, text, blocking, file = null, line = null, unverified } = finding;
      const untrue = state.waivers.get(id)?.isFalse ?? false;
      return {
        id,
        status,
        blocking,
        file,
        line,
        text,
        verified: unverified === null,
        raised_by: raisedBy,
        untrue,
        task: state.tasks.get(labelOf(subject) ?? '')?.id ?? null,
        proof: proof?.first.outcome ?? null,
      };
    }),
    tasks: state.plan.tasks ? [...state.tasks.values()].map((task) => taskStatus(state, task)) : null,
    candidates: candidatesOf(state),
    change: changeOf(state),
    commit: state.outcome ? (state.committed?.commit ?? null) : null,
    pull_request: state.pushed?.url ?? state.plan.pullRequest?.url ?? null,
    board: state.board,
    findings_trend: findingsTrend(state),
    warnings: warningsOf(state, currentIteration(state)),
  };
}

function taskStatus(state: RunState, task: TaskRecord) {
  const { id, text, needs = [], ended, turns } = task;
  const [gates, cost] = [gatesOfTask(state, task), costOf(turns)];
  return {
    id,
    text,
    state: taskState(state, task),
    depends_on: needs,
    why: ended && ended.type !== 'task.passed' ? ended.why : null,
    commit: ended?.type === 'task.passed' ? ended.commit : null,
    snapshot: unpassedWork(state, task),
    iterations: gates.length,
    score: gates.at(-1)?.decision.score ?? null,
    cost_usd: cost.pricedTurns > 0 ? cost.usd : null,
  };
}

/** Null until a protocol has picked among several. */
function candidatesOf({ pick, submissions }: RunState) {
  const among = pick?.among.flatMap((key) => submissions.get(key) ?? []);
  return (
    among?.map((work) => ({
      label: work.label,
      snapshot: work.commit,
      green: redChecks(work).length === 0,
      picked: work.key === pick?.chosen,
    })) ?? null
  );
}

/** Null in a run that reviews no existing change. */
function changeOf({ plan: { change }, iterations }: RunState) {
  const files = iterations[0]?.candidate?.files.length ?? null;
  return change ? { base: change.base.label, head: change.head.label, files } : null;
}

export function phaseOf(state: RunState, vitals: Vitals | null): Phase {
  if (state.outcome) return 'finished';
  // Other tasks go on while one waits.
  const goesOn = vitals && state.questions.every(({ task }) => task !== null) && isWorking(state);
  if ((state.questions.length > 0 && !goesOn) || rolesInDialog(vitals).length > 0) return 'waiting';
  const { paused, frozen, held } = state.controls;
  if (held.size > 0 || waitingGate(state)) return 'paused';
  if (!vitals) return 'interrupted';
  return paused || frozen ? 'paused' : 'running';
}

/** The roles whose agent shows a dialog of its own, which only the operator may answer. */
export function rolesInDialog(vitals: Vitals | null): { role: string; reason: string }[] {
  return Object.entries(vitals?.turns ?? {}).flatMap(([role, { state, reason }]) =>
    state === 'needs-you' && reason !== undefined ? { role, reason } : [],
  );
}

export function roleState(state: RunState, role: string, vitals: Vitals | null): RoleState {
  const turn = state.lastTurns.get(role);
  if (!turn) return 'idle';
  if (turn.state === 'done') return 'done';
  if (turn.state === 'running') {
    if (!vitals) return 'interrupted';
    return state.controls.frozen ? 'frozen' : (vitals.turns[role]?.state ?? 'working');
  }
  if (waitsUntil(state, role)) return 'rate-limited';
  const kind = turn.failure?.kind;
  return kind === 'interrupted' || kind === 'blocked' ? kind : 'failed';
}

/** When a role that is rate-limited will try again. */
export function waitsUntil(state: RunState, role: string): Date | null {
  const turn = state.lastTurns.get(role);
  const move = turn?.state === 'failed' ? nextMove(state.setbacks.get(turn.key) ?? []) : null;
  return move?.kind === 'wait' ? new Date(move.until) : null;
}

const OUTCOME_EXITS: Record<Outcome, number> = {
  accepted: EXIT.accepted,
  overridden: EXIT.accepted,
  rejected: EXIT.rejected,
  stopped: EXIT.stopped,
};

/** The exit code of a run that has finished, or that its host leaves to a person. */
export function exitCodeOf(state: RunState): number {
  const { outcome, questions } = state;
  if (outcome && currentIteration(state)?.gate?.decision.reason === 'empty_change') return EXIT.usage;
  if (outcome) return OUTCOME_EXITS[outcome];
  // One task's trouble is no failure of the run.
  if (questions.some(({ kind, task }) => task === null && (kind === 'failure' || kind === 'fault')))
    return EXIT.failure;
  return questions.some(({ kind }) => kind === 'limit') ? EXIT.limit : EXIT.person;
}
