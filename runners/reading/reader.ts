import type { Failure, TurnFacts, TurnRequest } from '../contract.ts';
import type { Exit } from '../pty/spawn.ts';
import type { TurnFiles } from '../turn-files.ts';

export type Cause = Omit<Failure, 'lastLines'>;
export type ReaderFacts = Omit<TurnFacts, 'elapsedMs' | 'undeliveredAdvice'>;

/** How a turn ends. */
export type Conclusion = { result: string } | { cause: Cause };

export interface ReaderOptions {
  request: TurnRequest;
  files: TurnFiles;
  /** Sends output to the pane. */
  show(output: Buffer): void;
}

/** Makes sense of one turn of one kind of agent: what to show, and what came of it. */
export interface Reader {
  receive(output: Buffer): void;
  /** Called once, after the last of the output. */
  close(): void;
  /** What would stand if the agent were ended now. It is the same object until it changes. */
  standing(): Conclusion | null;
  /** For an agent that ended by itself. */
  conclude(exit: Exit): Conclusion;
  facts(): ReaderFacts;
}

/** Null for a clean exit. */
export function crashOf(agent: string, { code, signal }: Exit): Conclusion | null {
  if (signal) return failure('crash', `${agent} was killed by ${signal}.`);
  return code === 0 ? null : failure('crash', `${agent} exited with code ${code}.`);
}

export function failure(kind: Cause['kind'], message: string): Conclusion {
  return { cause: { kind, message } };
}
