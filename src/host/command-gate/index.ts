import type { TurnGate } from '../../../runners/contract.ts';
import type { CommandGate, CommandRequest, CommandVerdict } from '../../engine/command-gate.ts';
import type { RunLog } from '../../engine/journal/run-log.ts';
import { workFolder } from '../../engine/plan.ts';
import type { TurnJob } from '../../engine/ports.ts';
import { commandText } from '../../policy/judge.ts';
import { readRuleFile } from '../../policy/rule-file.ts';
import { newSocketPath } from '../server.ts';
import { Arbiter, callerOf } from './arbiter.ts';
import type { GateRequest } from './question.ts';
import { refusalText } from './refusal.ts';
import { gateMemo, memoChanged } from './rules.ts';
import { installShim } from './shim.ts';
import { WaitingRoom } from './waiting-room.ts';

/** The gate of one run, for agents' hooks, for `enbanc command exec`, and for a protocol's clients. */
export class RunCommandGate implements CommandGate {
  readonly #log: RunLog;
  readonly #room: WaitingRoom;
  readonly #arbiter: Arbiter;
  readonly #roleOf: (session: string) => string | null;
  /** The running turns, by role. */
  readonly #turns = new Map<string, TurnJob>();
  #canAsk: () => boolean = () => false;

  constructor(log: RunLog, home: string, roleOf: (session: string) => string | null = () => null) {
    this.#log = log;
    this.#roleOf = roleOf;
    installShim(home);
    this.#room = new WaitingRoom(log);
    this.#arbiter = new Arbiter({
      log,
      home,
      room: this.#room,
      canAsk: () => this.#canAsk(),
      turnOf: (role) => this.#turns.get(role),
    });
  }

  /** Until a role has worked, whatever the rule file says is the operator's own word. */
  open(canAsk: () => boolean): void {
    const { state } = this.#log;
    this.#canAsk = canAsk;
    const { entries } = readRuleFile(state.plan.repository.root);
    // The checkout may be a pull request's, whose rule file is a stranger's word.
    if (state.turns.length === 0 && entries.length > 0 && !state.plan.pullRequest)
      this.#log.record(memoChanged(state, { confirmed: entries }));
  }

  close(): void {
    this.#canAsk = () => false;
    this.#room.withdraw(() => true);
  }

  /** The gate for a turn's hook. Call `endTurn` when it is over. */
  beginTurn(job: TurnJob): TurnGate {
    const { role } = job.seat;
    this.#turns.set(role, job);
    return {
      socket: newSocketPath(),
      refusal: ({ line, cwd }, signal) => this.refusalFor(role, signal)(line, cwd),
    };
  }

  /** A function that says why a role may not run a shell line in a folder, or gives null. */
  refusalFor(role: string, signal: AbortSignal): (line: string, cwd: string) => Promise<string | null> {
    return async (command, cwd) => {
      const verdict = await this.admit({ command, cwd, role, session: null }, signal);
      return verdict.verdict === 'allow' ? null : refusalText(verdict);
    };
  }

  endTurn(role: string): void {
    this.#turns.delete(role);
    this.#room.withdraw(({ request }) => request.role === role);
  }

  /** As `decide`, for a caller that has a shell line or knows its folder. */
  admit(request: GateRequest, signal: AbortSignal, onAsked?: (id: number) => void): Promise<CommandVerdict> {
    const role = request.role ?? (request.session === null ? null : this.#roleOf(request.session));
    return this.#arbiter.decide({ ...request, role }, signal, onAsked);
  }

  decide(request: CommandRequest, signal: AbortSignal): Promise<CommandVerdict> {
    return this.admit(this.#inWorkFolder(request), signal);
  }

  dryRun(request: CommandRequest): CommandVerdict | { verdict: 'escalate' } {
    const judgement = this.#arbiter.judge(this.#inWorkFolder(request));
    return judgement.verdict === 'deny' ? judgement : { verdict: judgement.verdict };
  }

  pending(): ReturnType<CommandGate['pending']> {
    return this.#room.list().map(({ id, request }) => ({
      id,
      session: callerOf(request),
      argv: typeof request.command === 'string' ? ['sh', '-c', request.command] : request.command,
    }));
  }

  isWaiting(role: string): boolean {
    return this.#log.state.questions.some(
      (question) => question.kind === 'command' && question.role === role,
    );
  }

  cancel(session: string, id?: number): number[] {
    return this.#room.withdraw(
      (waiting) => callerOf(waiting.request) === session && (id ?? waiting.id) === waiting.id,
    );
  }

  allowOnce(session: string, argv: string[]): void {
    const { state } = this.#log;
    const exceptions = [...gateMemo(state).exceptions, { caller: session, command: commandText(argv) }];
    this.#log.record(memoChanged(state, { exceptions }));
  }

  #inWorkFolder({ argv, session, role }: CommandRequest): GateRequest {
    return { command: argv, session, role, cwd: workFolder(this.#log.state.plan) };
  }
}
