import type { Failure, Heartbeat, TurnFacts, TurnRequest } from '../contract.ts';
import type { Exit } from '../pty/spawn.ts';
import type { Usage } from '../stream/events.ts';
import { UNKNOWN_USAGE } from '../stream/usage.ts';
import type { TurnFiles } from '../turn-files.ts';

export type Cause = Omit<Failure, 'lastLines'>;
export interface ReaderFacts extends Omit<TurnFacts, 'elapsedMs'> {
  usage: Usage;
  /** The model that the agent chose to ask, where it does not report the one that answered. */
  chosenModel?: string | null;
}

/** How a turn ends. */
export type Conclusion = { result: string } | { cause: Cause };

export interface ReaderOptions {
  request: TurnRequest;
  files: TurnFiles;
  /** Sends output to the pane. */
  show(output: Buffer): void;
  /** Ends the turn without waiting for the agent to exit. */
  end(conclusion: Conclusion): void;
  /** Says what the agent needs a person for, or with null that it goes on. */
  waitForOperator(reason: string | null): void;
}

/** Makes sense of one turn of one kind of agent: what to show, and what came of it. */
export interface Reader {
  receive(output: Buffer): void;
  /** Sees what is typed to the agent. Without this the agent gets no keys. */
  noteKeys?(keys: string): void;
  /** Called a few times a second, but not while the turn is frozen. */
  tick?(heartbeat: Heartbeat): void;
  /** Says in the pane that the agent compacts its context. A TUI says so itself. */
  showCompaction?(): void;
  /** Called once, after the last of the output. */
  close(): void;
  /** What would stand if the agent were ended now. It is the same object until it changes. */
  standing(): Conclusion | null;
  /** For an agent that ended by itself. */
  conclude(exit: Exit): Conclusion;
  facts(): ReaderFacts;
  /** For an agent whose output makes sense only on a screen. */
  lastLines?(): string[];
}

export const NO_FACTS: ReaderFacts = {
  usage: UNKNOWN_USAGE,
  servedModel: null,
  conversationHandle: null,
  undeliveredAdvice: [],
};

/** Null for a clean exit. */
export function crashOf(agent: string, { code, signal }: Exit): Conclusion | null {
  if (signal) return failure('crash', `${agent} was killed by ${signal}.`);
  return code === 0 ? null : failure('crash', `${agent} exited with code ${code}.`);
}

/** For an answer that did not come through the result file. */
export function answerOf(agent: string, result: string): Conclusion {
  return result.trim() ? { result } : failure('no-result', `${agent} finished with an empty answer.`);
}

export function failure(kind: Cause['kind'], message: string): { cause: Cause } {
  return { cause: { kind, message } };
}
