import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execaSync } from 'execa';
import type { AgentsPort, TurnJob, TurnReport } from '../engine/ports.ts';
import type { Failure } from '../engine/vocabulary.ts';
import type { RunRecords } from '../runs/records.ts';

/** Plays a turn. It returns the reply as text, or as a value for JSON. What it throws fails the test. */
export type Agent = (turn: AgentTurn) => unknown;

/** One turn, as the function that plays it sees it. */
export interface AgentTurn {
  /** As a program gets it in `ENBANC_ROLE`. */
  role: string;
  /** The same, unless the role has several seats. */
  seat: string;
  job: string;
  iteration: number;
  /** How many turns this role has begun, this one included. */
  call: number;
  agent: string;
  model: string | null;
  brief: string;
  /** The checkout, a fork's worktree, or a reviewer's copy. */
  cwd: string;
  /** The variables that the protocol and the engine add for this turn. */
  env: Record<string, string>;
  /** The open blockers that a reviewer is to rule on. */
  findings: { id: string; text: string; file: string | null; line: number | null; raised_by: string[] }[];
  /** Aborts when the turn is no longer wanted. */
  signal: AbortSignal;
  /** Paths are from `cwd`. */
  read(path: string): string;
  write(path: string, text: string): void;
  /** Runs a shell line in `cwd`, and returns its output. It throws if the line fails. */
  sh(line: string): string;
  /** Ends the turn as a program's failure would, with no reply. */
  fail(kind?: Failure['kind'], message?: string): never;
}

class Failed extends Error {
  readonly kind: Failure['kind'];

  constructor(kind: Failure['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Has functions take the turns. Each is looked up by its seat, then its role, then its job. */
export class FunctionAgents implements AgentsPort {
  readonly turns: AgentTurn[] = [];
  /** What the functions have thrown. */
  readonly errors: unknown[] = [];
  readonly #agents: Record<string, Agent>;
  readonly #records: RunRecords;

  constructor(agents: Record<string, Agent>, records: RunRecords) {
    this.#agents = agents;
    this.#records = records;
  }

  async run(job: TurnJob): Promise<TurnReport> {
    const facts = {
      usage: { inputTokens: null, outputTokens: null, costUsd: null },
      servedModel: null,
      conversationHandle: job.conversation.id,
      undeliveredAdvice: [],
      elapsedMs: 0,
    };
    try {
      const reply = await this.#play(this.#begin(job));
      return {
        ...facts,
        result: typeof reply === 'string' ? reply : JSON.stringify(reply ?? null),
        failure: null,
      };
    } catch (error) {
      if (!(error instanceof Failed) && !job.signal.aborted) this.errors.push(error);
      // No retry follows `not-started`, so a function that has thrown is not called again.
      const { kind, message } = error instanceof Failed ? error : new Failed('not-started', String(error));
      return { ...facts, result: null, failure: { kind, message, lastLines: [] } };
    }
  }

  folderOf(turn: { number: number; role: string }): string {
    return this.#records.turn(turn);
  }

  listsSkill(): boolean {
    return false;
  }

  #play(turn: AgentTurn): Promise<unknown> {
    const { seat, role, job, signal } = turn;
    const agent = this.#agents[seat] ?? this.#agents[role] ?? this.#agents[job];
    if (!agent)
      throw new Error(`No agent plays ${seat}. Add a function for "${role}" or "${job}" to "agents".`);
    return new Promise((finish, fail) => {
      const interrupt = (): void => fail(new Failed('interrupted', 'The turn was interrupted.'));
      if (signal.aborted) return interrupt();
      signal.addEventListener('abort', interrupt);
      Promise.resolve(turn).then(agent).then(finish, fail);
    });
  }

  #begin({ turn, seat, cwd, env, brief, attachments, referrals, signal }: TurnJob): AgentTurn {
    for (const [name, text] of Object.entries(attachments)) writeText(join(this.folderOf(turn), name), text);
    const role = seat.like ?? seat.role;
    const begun: AgentTurn = {
      role,
      seat: seat.role,
      job: turn.job,
      iteration: turn.iteration,
      call: this.turns.filter((earlier) => earlier.role === role).length + 1,
      agent: seat.agent,
      model: seat.model,
      brief,
      cwd,
      env,
      findings: referrals as AgentTurn['findings'],
      signal,
      read: (path) => readFileSync(resolve(cwd, path), 'utf8'),
      write: (path, text) => writeText(resolve(cwd, path), text),
      sh: (line) => shell(line, cwd, env),
      fail(kind = 'crash', message = 'The agent failed.') {
        throw new Failed(kind, message);
      },
    };
    this.turns.push(begun);
    return begun;
  }
}

export function writeText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A test may itself run under a git hook, whose variables would send git to that repository. */
export function shell(line: string, cwd: string, variables: Record<string, string> = {}): string {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  const env = { ...Object.fromEntries(inherited), ...variables };
  return execaSync('sh', ['-c', line], { cwd, env, extendEnv: false }).stdout;
}
