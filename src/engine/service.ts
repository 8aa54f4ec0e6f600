import type { CommandGate } from './command-gate.ts';
import type { Command } from './controls/command.ts';
import type { Event } from './journal/events.ts';
import type { TurnJob } from './ports.ts';
import type { RunState } from './state/state.ts';

/** What a host offers to the part of a protocol that lives outside its steps: a heartbeat file, a server. */
export interface ServiceHost {
  readonly state: RunState;
  /** The run's private folder. */
  records: string;
  commands: CommandGate;
  /** Hears of events once they are on disk. */
  subscribe(listener: (events: Event[]) => void): () => void;
  /** Gives an operator's command. Rejects with a `UsageError` when it is refused. */
  command(command: Command): Promise<string>;
  /** Journals a value, which `state.memos` then holds, also for later hosts. */
  keep(name: string, value: unknown): void;
  warn(text: string): void;
  /** Shows a line in a role's pane, less its control codes. */
  print(role: string, line: string): void;
}

export interface Service {
  /**
   * Has a client take the turn of a role whose agent is `external`, and returns its result as an agent would
   * write it. Once `job.signal` aborts, the turn is over and the result is ignored.
   */
  play?(job: TurnJob): Promise<string>;
  /** The role that a client has registered for, so that the operator sees whose command waits. */
  roleOf?(session: string): string | null;
  /** The run has an outcome, or its host leaves. */
  close(): Promise<void> | void;
}

/** The agent whose turns a protocol's service plays. */
export const EXTERNAL_AGENT = 'external';
