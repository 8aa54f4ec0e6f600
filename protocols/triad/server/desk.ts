import { unstable } from 'enbanc';
import { type Instruction, instruct } from '../instructions.ts';
import { recall } from '../memos.ts';
import { type Role, standingOf, unfinishedTurn } from '../standing.ts';
import { hostLeft, refusal } from './http.ts';
import { type Report, resultOf } from './report.ts';
import type { Watch } from './watch.ts';

/** How long the answer to a report waits for what follows it, such as the gate. */
const SETTLING_MS = 10_000;
const HOW_TO_RULE = 'Rule on each of open_findings, by adding rulings: [{id, stands, why}] to your report.';

/** Where the engine's turns meet the clients' requests. Either may come first. */
export class Desk {
  readonly #venue: unstable.ServiceHost;
  readonly #watch: Watch;
  #open: { job: unstable.TurnJob; finish(result: string): void } | null = null;

  constructor(venue: unstable.ServiceHost, watch: Watch) {
    this.#venue = venue;
    this.#watch = watch;
  }

  play(job: unstable.TurnJob): Promise<string> {
    return new Promise((finish) => {
      this.#open = { job, finish };
      this.#watch.wake();
    });
  }

  /** The same instruction until its report comes. Null when none is issued in time. */
  async next(role: Role, session: string, waitMs: number, signal: AbortSignal): Promise<Instruction | null> {
    await this.#watch.until(() => this.#instructionFor(role) !== null, signal, waitMs);
    const instruction = signal.aborted ? null : this.#instructionFor(role);
    // Only a rollback has a sha, and it is told once.
    if (instruction?.sha) {
      this.#venue.commands.allowOnce(session, ['git', 'reset', '--hard', instruction.sha]);
      this.#venue.keep('triad/rollback', null);
    }
    return instruction;
  }

  /** Returns once the journal has the report. One that fits the state, but comes before its turn, waits for it. */
  async done(role: Role, report: Report, signal: AbortSignal): Promise<void> {
    const { state } = this.#venue;
    for (;;) {
      const { phase } = standingOf(state);
      const result = resultOf(report, role, phase, unstable.workFolder(state.plan));
      if (recall(state, 'triad/rollback')) throw refusal(409, 'A rollback waits for you. GET /next first.');
      const open = this.#open;
      if (open && this.#jobOf(role)) {
        this.#open = null;
        open.finish(result);
        return this.#confirm(open.job.turn, signal);
      }
      const hasMoved = (): boolean => this.#jobOf(role) !== null || standingOf(state).phase !== phase;
      if (!(await this.#watch.until(hasMoved, signal))) throw hostLeft();
    }
  }

  async #confirm(turn: unstable.Turn, signal: AbortSignal): Promise<void> {
    if (!(await this.#watch.until(() => turn.state !== 'running'))) throw hostLeft();
    if (turn.failure?.kind === 'invalid-result') throw refusal(422, turn.failure.message);
    if (turn.failure) throw refusal(409, `${turn.failure.message} GET /next for what to do now.`);
    // The next instruction should be there for a poll that does not wait, but checks can take minutes.
    const isChecked = turn.role === 'worker' && this.#venue.state.plan.checks.length > 0;
    if (!isChecked) await this.#watch.untilSettled(signal, SETTLING_MS);
  }

  #jobOf(role: Role): unstable.TurnJob | null {
    const job = this.#open?.job;
    const isCurrent = job && !job.signal.aborted && job.turn === unfinishedTurn(this.#venue.state);
    return isCurrent && job.seat.role === role && !job.turn.interruption ? job : null;
  }

  #instructionFor(role: Role): Instruction | null {
    const { state } = this.#venue;
    const job = this.#jobOf(role);
    if (!job) return null;
    const rollback = recall(state, 'triad/rollback');
    if (rollback?.isSaved) return { ...instruct('rollback'), sha: rollback.sha };
    // The first task is typed at the worker's own prompt.
    if (standingOf(state).lastRequest === null) return null;
    const instruction = job.instruction as Instruction;
    const words = [...state.additions, ...state.notes.filter(({ id }) => job.turn.notes.includes(id))];
    const guidance = new Set(words.map(({ text }) => `From the operator: ${text}`));
    const note = [instruction.note, ...guidance].join(' ');
    if (job.referrals.length === 0) return { ...instruction, note };
    return { ...instruction, note: `${note} ${HOW_TO_RULE}`, open_findings: job.referrals };
  }
}
