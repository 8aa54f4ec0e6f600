import { replies, unstable, z } from 'enbanc';
import { artifactFault } from '../documents.ts';
import { type Instruction, instruct } from '../instructions.ts';
import { REPLIES } from '../replies.ts';
import { PHASES, type Phase, progressOf, type Role, recall, roleFor, unfinishedTurn } from '../state.ts';
import { hostLeft, keyword, refusal, sessionSchema } from './http.ts';
import type { Watch } from './watch.ts';

/** How long the answer to a report waits for what follows it, such as the gate. */
const SETTLING_MS = 10_000;
const HOW_TO_RULE = 'Rule on each of open_findings, by adding rulings: [{id, stands, why}] to your report.';

export const reportSchema = z.looseObject({
  session_id: sessionSchema,
  action: keyword(['request', 'verify', 'result', 'fix', 'close']),
  artifact: z.string().optional(),
  must_fix: z.boolean().optional(),
  message: z.string().optional(),
  /** Enbanc's own addition to the protocol, which puts a client's findings on the screen. */
  findings: z.unknown().optional(),
  /** Another addition. The engine reads these rulings on open blockers. */
  rulings: z.unknown().optional(),
});
type Report = z.infer<typeof reportSchema>;

/** Matches the engine's turns with the clients' polls and reports. Either side may come first. */
export class PendingTurns {
  readonly #host: unstable.ServiceHost;
  readonly #watch: Watch;
  #open: { job: unstable.TurnJob; finish(result: string): void } | null = null;

  constructor(host: unstable.ServiceHost, watch: Watch) {
    this.#host = host;
    this.#watch = watch;
  }

  play(job: unstable.TurnJob): Promise<string> {
    return new Promise((finish) => {
      this.#open = { job, finish };
      this.#watch.wake();
    });
  }

  /** Returns the same instruction until its report comes, or null if none is issued in time. */
  async next(role: Role, session: string, waitMs: number, signal: AbortSignal): Promise<Instruction | null> {
    await this.#watch.until(() => this.#instructionFor(role) !== null, signal, waitMs);
    const instruction = signal.aborted ? null : this.#instructionFor(role);
    // Only the instruction `rollback` has a sha. It needs no report, so it is given only once.
    if (instruction?.sha) {
      this.#host.commands.allowOnce(session, ['git', 'reset', '--hard', instruction.sha]);
      this.#host.keep('triad/rollback', null);
    }
    return instruction;
  }

  /** Returns once the journal has the report. A report that fits the state but comes early waits for its turn. */
  async done(role: Role, report: Report, signal: AbortSignal): Promise<void> {
    const { state } = this.#host;
    for (;;) {
      const { phase } = progressOf(state);
      const result = resultOf(report, role, phase, unstable.workFolder(state.plan));
      if (recall(state, 'triad/rollback')) throw refusal(409, 'A rollback waits for you. GET /next first.');
      const open = this.#open;
      if (open && this.#jobOf(role)) {
        this.#open = null;
        open.finish(result);
        return this.#confirm(open.job.turn, signal);
      }
      const hasMoved = (): boolean => this.#jobOf(role) !== null || progressOf(state).phase !== phase;
      if (!(await this.#watch.until(hasMoved, signal))) throw hostLeft();
    }
  }

  async #confirm(turn: unstable.Turn, signal: AbortSignal): Promise<void> {
    if (!(await this.#watch.until(() => turn.state !== 'running'))) throw hostLeft();
    if (turn.failure?.kind === 'invalid-result') throw refusal(422, turn.failure.message);
    if (turn.failure) throw refusal(409, `${turn.failure.message} GET /next for what to do now.`);
    // The next instruction should be there for a poll that does not wait, but checks can take minutes.
    const isChecked = turn.role === 'worker' && this.#host.state.plan.checks.length > 0;
    if (!isChecked) await this.#watch.untilSettled(signal, SETTLING_MS);
  }

  #jobOf(role: Role): unstable.TurnJob | null {
    const job = this.#open?.job;
    const isCurrent = job && !job.signal.aborted && job.turn === unfinishedTurn(this.#host.state);
    return isCurrent && job.seat.role === role && !job.turn.interruption ? job : null;
  }

  #instructionFor(role: Role): Instruction | null {
    const { state } = this.#host;
    const job = this.#jobOf(role);
    if (!job) return null;
    const rollback = recall(state, 'triad/rollback');
    if (rollback?.isSaved) return { ...instruct('rollback'), sha: rollback.sha };
    // The first task is typed at the worker's own prompt.
    if (progressOf(state).lastRequest === null) return null;
    const instruction = job.instruction as Instruction;
    const words = [...state.additions, ...state.notes.filter(({ id }) => job.turn.notes.includes(id))];
    const guidance = new Set(words.map(({ text }) => `From the operator: ${text}`));
    const note = [instruction.note, ...guidance].join(' ');
    if (job.referrals.length === 0) return { ...instruction, note };
    return { ...instruction, note: `${note} ${HOW_TO_RULE}`, open_findings: job.referrals };
  }
}

/** Turns the body of a `/done` into a turn's result, or refuses it: with 403, 409 and 422, in that order. */
export function resultOf(report: Report, role: Role, phase: Phase, folder: string): string {
  const { action } = report;
  const { turn, actions }: { turn: string; actions: string[] } = PHASES[phase];
  const owner = roleFor(action);
  if (owner !== role) throw refusal(403, `${action} is the ${owner}'s to report, and you are the ${role}.`);
  if (turn !== role) throw refusal(403, `It is the ${turn}'s turn: the state is ${phase}.`);
  if (!actions.includes(action)) {
    throw refusal(409, `${action} does not fit the state ${phase}. Report ${actions.join(' or ')}.`);
  }

  // Shell clients send an empty string for what they leave out.
  const artifact = report.artifact || undefined;
  const fault = artifact === undefined ? null : artifactFault(folder, artifact);
  if (fault) throw refusal(422, fault);
  if (action === 'result' && report.must_fix === undefined) {
    throw refusal(422, 'must_fix is missing. Add true or false.');
  }
  // With an artifact, a fix would count as the next request too.
  const parsed = REPLIES[action].safeParse(
    replies.withoutNulls({ ...report, artifact: action === 'fix' ? null : artifact }),
  );
  const faults =
    parsed.error?.issues ?? (action === 'result' ? replies.droppedObjections(report, parsed.data) : []);
  if (faults.length === 0) return JSON.stringify({ ...parsed.data, rulings: report.rulings });
  const problems = faults.map(({ path, message }) => `${z.core.toDotPath(path)} ${message}`);
  throw refusal(422, `${problems.join('; ')}.`);
}
