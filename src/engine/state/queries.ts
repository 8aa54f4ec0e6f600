import type { Subject } from '../findings/subject.ts';
import type { Candidate, ChangedFile, Decision, Player, RecordedReview, Seat } from '../vocabulary.ts';
import type { DecidedGate, IterationRecord, OpenGate, RunState, Turn } from './state.ts';

export const NO_CHECKS = 'No checks were run, so only the judges decide.';

export function iterationRecord(state: RunState, number: number): IterationRecord {
  const record = state.iterations[number - 1];
  if (!record) throw new Error(`Iteration ${number} has not begun.`);
  return record;
}

export function currentIteration(state: RunState): IterationRecord | undefined {
  return state.iterations[state.iteration - 1];
}

/** The stages of an iteration in order: those that the protocol has shown for it, or else the plan's. */
export function pipelineOf(state: RunState, iteration: number = state.iteration): string[] {
  return state.iterations[iteration - 1]?.pipeline ?? state.plan.pipeline;
}

/** What a review looks at: the submission with that key, or else the iteration's candidate. */
export function subjectAt(state: RunState, iteration: number, submission?: string | null): Subject | null {
  return submission ? (state.subjects.get(submission) ?? null) : iterationRecord(state, iteration).subject;
}

/** The iterations that led to where the run stands. */
export function liveIterations(state: RunState): IterationRecord[] {
  return state.iterations.filter((record) => !record.abandoned);
}

/** Those of them whose gate has taken effect. */
export function judgedIterations(state: RunState): (IterationRecord & { gate: DecidedGate })[] {
  return liveIterations(state).filter(
    (record): record is IterationRecord & { gate: DecidedGate } => record.gate !== null,
  );
}

/** What the rules made of an iteration, once its gate has been reached. */
export function decisionOf(state: RunState, record: IterationRecord): Decision | undefined {
  const gate = record.gate ?? (state.gate?.iteration === record.number ? state.gate : null);
  return gate?.decision ?? record.escalated ?? undefined;
}

/** The run's own warnings, after those of one iteration's gate. */
export function warningsOf(state: RunState, record: IterationRecord | undefined): string[] {
  const unchecked = state.plan.checks.length === 0 ? [NO_CHECKS] : [];
  return [...unchecked, ...((record && decisionOf(state, record)?.warnings) ?? []), ...state.warnings];
}

/** The highest score wins, and the later of two equal ones. Green checks outrank any score. */
export function bestIteration(records: IterationRecord[]): IterationRecord | undefined {
  const green = ({ candidate }: IterationRecord): number =>
    candidate && redChecks(candidate).length === 0 ? 1 : 0;
  const score = ({ gate }: IterationRecord): number => gate?.decision.score ?? 0;
  return records
    .filter((record) => record.gate)
    .sort((first, second) => green(first) - green(second) || score(first) - score(second))
    .at(-1);
}

/** The failed checks that block a gate. */
export function redChecks(candidate: Pick<Candidate, 'checks'>): Candidate['checks'] {
  return candidate.checks.filter((check) => !check.passed && !check.advisory);
}

/** A red check sent the candidate to its gate with no review, and the operator has not asked for one yet. */
export function wasSparedReview(state: RunState): boolean {
  const { candidate, reviews, isConvened } = currentIteration(state) ?? {};
  return Boolean(candidate && redChecks(candidate).length > 0 && reviews?.size === 0 && !isConvened);
}

export function hasIterationsLeft({ caps, iterations }: Pick<RunState, 'caps' | 'iterations'>): boolean {
  return iterations.length < (caps.maxIterations ?? Infinity);
}

export function seatOf(state: RunState, role: string): Seat {
  const seat = state.seats.find((candidate) => candidate.role === role);
  if (!seat) throw new Error(`No seat is called ${role}.`);
  return seat;
}

/** Seats with the same one share a rate limit. */
export function playerKey({ agent, model }: Player): string {
  return `${agent} ${model ?? ''}`;
}

/** A role that has had no turn yet is given as it is seated. */
export function playersOf({ seats, lastTurns }: RunState): Record<string, Player> {
  const players = seats.map((seat) => {
    const turn = lastTurns.get(seat.role);
    const { agent, model } = turn ?? seat;
    return [seat.role, { agent, model: turn?.ended?.servedModel ?? model }];
  });
  return Object.fromEntries(players);
}

/** The first author, who gets a note that names no role. In a protocol that only reviews, the first seat. */
export function authorOf({ seats }: RunState): Seat {
  return seats.find((seat) => seat.part === 'author') ?? (seats[0] as Seat);
}

/** The seats that take part in an iteration: a second opinion sits in one only, and an added seat until it is removed. */
export function seatsIn(state: RunState, record: IterationRecord | undefined): Seat[] {
  const sitting = [...state.plan.seats.filter(({ pooled }) => !pooled), ...(record?.secondOpinions ?? [])];
  return state.seats.filter(
    (seat) => state.added.has(seat.role) || sitting.some(({ role }) => role === seat.role),
  );
}

/** The paths that the checks are known to write. */
export function checkOutput({ iterations, baseline }: RunState): string[] {
  return iterations.findLast(({ candidate }) => candidate)?.candidate?.rewritten ?? baseline?.rewritten ?? [];
}

/** The files that the outcome is about. Null also where that is a commit or the index, and not the files on disk. */
export function judgedTree(state: RunState): string | null {
  const candidate = currentIteration(state)?.candidate;
  if (candidate?.isExisting && state.change?.head) return null;
  return (state.outcome && state.finalTree) || (candidate?.tree ?? null);
}

/** Whether the run has ended with work that the operator may take. */
export function hasPassed({ outcome }: RunState): boolean {
  return outcome === 'accepted' || outcome === 'overridden';
}

/** Whether the run has only judged a change that existed, so that no author has touched the checkout. */
export function isOnlyReview({ plan, turns }: RunState): boolean {
  return plan.change !== undefined && turns.every(({ inCopy }) => inCopy);
}

/** Of the step that says that the run was amended for the nth time. */
export function amendedRunKey(number: number): string {
  return `amended/${number}`;
}

export function runningTurns(state: RunState): Turn[] {
  return [...state.lastTurns.values()].filter((turn) => turn.state === 'running');
}

export function isWorking(state: RunState): boolean {
  const waitsForLeave = ({ role }: Turn): boolean =>
    state.questions.some((question) => question.kind === 'command' && question.role === role);
  if (state.controls.frozen) return false;
  if (state.checking || state.examining.size > 0 || !runningTurns(state).every(waitsForLeave)) return true;
  return [...state.tasks.values()].some(({ landing }) => landing === 'merging');
}

/** The gate that waits for the operator, as opposed to one that is passing through. */
export function waitingGate({ gate, controls, questions, outcome }: RunState): OpenGate | null {
  if (!gate || outcome) return null;
  if (questions.some(({ kind }) => kind !== 'command')) return gate;
  const isHeld = gate.hold !== null || controls.paused || controls.frozen;
  return isHeld && !gate.released && !gate.override ? gate : null;
}

/** Whether the run has come to something that only a person can move. */
export function needsPerson(state: RunState): boolean {
  if (state.outcome || state.controls.stopping) return false;
  return state.questions.length > 0 || state.controls.held.size > 0 || waitingGate(state) !== null;
}

export interface Cost {
  usd: number;
  /** Ended turns whose agent reported a cost, and those whose agent did not. */
  pricedTurns: number;
  unpricedTurns: number;
}

export function costOf(turns: Turn[]): Cost {
  const cost = { usd: 0, pricedTurns: 0, unpricedTurns: 0 };
  for (const turn of turns) {
    if (turn.state === 'running') continue;
    const usd = turn.ended?.usage.costUsd ?? null;
    cost.usd += usd ?? 0;
    cost[usd === null ? 'unpricedTurns' : 'pricedTurns']++;
  }
  return cost;
}

/** The keys of a finished step and of all that finished after it. */
export function keysFrom(state: RunState, firstKey: string): string[] {
  const keys = [...state.steps.keys()];
  const start = keys.indexOf(firstKey);
  return start === -1 ? [] : keys.slice(start);
}

/** The same, less the steps of forks that were open before it. Their work does not rest on that step. */
export function keysBuiltOn(state: RunState, firstKey: string): string[] {
  const later = keysFrom(state, firstKey);
  const forks = [...state.steps.keys()]
    .slice(0, state.steps.size - later.length)
    .flatMap((key) => /^own(\/.*\/)opened$/.exec(key)?.[1] ?? []);
  const isInFork = (key: string): boolean =>
    forks.some((path) => `/${key.replace(/^(own|records)\//, '')}`.startsWith(path));
  return later.filter((key) => !isInFork(key));
}

/** Whether a rewind can go back to the gate of an iteration. Version 1 of the journal did not say where the branch stood. */
export function canRewind(state: RunState, iteration: number): boolean {
  return state.plan.commits === null || iterationRecord(state, iteration).restorePoint !== null;
}

/** Superseding it has the checks run on the base again. */
export const BASELINE_KEY = 'baseline/checks';

/** What the key of a step begins with that says that a loop has reached the cap. A new cap takes such steps back. */
export const RAN_OUT = 'ran-out/';

/** Of the question by which a protocol hands an iteration to the operator. */
export function escalationKey(state: RunState, iteration: number): string {
  return `${iterationRecord(state, iteration).candidateKey}/escalation`;
}

/** Of the candidate that includes what its reviewer wrote. */
export function amendmentKey(candidateKey: string): string {
  return `${candidateKey}/amended`;
}

/** Of a candidate as its reviewers got it, before any amendment. */
export function reviewedKey(candidateKey: string): string {
  return candidateKey.replace(/(\/amended)+$/, '');
}

/** Of the step that says that a turn's failure went back to the protocol. */
export function abandonedKey(turnKey: string): string {
  return `${turnKey}/abandoned`;
}

/** Of a step that the protocol names. */
export function ownKey(name: string): string {
  return `own/${name}`;
}

/** Of a step that writes the protocol's own files. */
export function recordsKey(name: string): string {
  return `records/${name}`;
}

/** Both ends of a rename are among them. */
export function pathsOf(changes: ChangedFile[]): string[] {
  return changes.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : path));
}

/** The paths at which the operator lets their own changes into the run's commits. */
export function takenAlong({ memos }: RunState): string[] {
  return (memos.get('commit/taken-along') as string[] | undefined) ?? [];
}

/** A file that the checks made, as opposed to a source file that they reformat. */
export function isCheckOutput({ rewritten, files }: Candidate, path: string): boolean {
  return rewritten.includes(path) && files.some((file) => file.path === path && file.status === 'added');
}

/** What the operator allows when they let an undelivered path through. */
export function allowanceOf(path: string): string {
  return `undelivered/${path}`;
}

export function isAllowed({ allowed }: RunState, { paths }: { paths: string[] }): boolean {
  return paths.every((path) => allowed.has(allowanceOf(path)));
}

/** The reviews of a submission, with their seats. Of one that was given again, the later counts. */
export function reviewsOfPart({ turns }: RunState, key: string): [string, RecordedReview][] {
  const given = turns.flatMap(({ role, review, submission }): [string, RecordedReview][] =>
    review && submission === key ? [[role, review]] : [],
  );
  return [...new Map(given)];
}

/** Why the run went on with one of several candidates: the protocol's own words, after the operator's choice where that is another. */
export function pickLines({ pick, submissions }: RunState): string[] {
  if (!pick) return [];
  const own =
    pick.chosen === pick.proposed
      ? []
      : [`You have picked ${submissions.get(pick.chosen)?.label}. Before that:`];
  return [...own, ...pick.why.trim().split('\n')];
}
