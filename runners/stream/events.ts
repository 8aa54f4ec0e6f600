import type { TurnFacts } from '../contract.ts';
import type { Diagnosis } from '../failures/diagnose.ts';

export type Usage = TurnFacts['usage'] & {
  /** The part of `inputTokens` that was read from the provider's cache, and so costs less. */
  cachedTokens?: number | null;
};

/** What every agent's stream is translated into. Its strings are as the agent gave them. */
export type AgentEvent =
  | { type: 'conversation'; id: string }
  | { type: 'model'; name: string }
  | { type: 'text'; text: string }
  | { type: 'command'; command: string }
  | { type: 'tool'; name: string; subject: string }
  /** When it failed, its first line says how. */
  | { type: 'output'; text: string; failed: boolean }
  /** A command or a tool is over. Those of sub-agents are left out. */
  | { type: 'called'; isRead: boolean; failed: boolean }
  | { type: 'log'; text: string }
  | ({ type: 'retry' } & Diagnosis)
  /** All so far: it replaces the report before it. */
  | { type: 'usage'; usage: Usage }
  | { type: 'succeeded'; result: string }
  | ({ type: 'failed' } & Diagnosis);

/** Translates the lines of one turn. */
export interface Decoder {
  /** A line that it does not know gives no events. */
  json(line: object): AgentEvent[];
  /** For the lines that are not JSON. Without this they are a log. */
  text?(line: string): AgentEvent[];
  /** What was held back, once the output has ended. */
  end?(): AgentEvent[];
}
