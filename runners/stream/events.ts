import type { Failure, TurnFacts } from '../contract.ts';

export type Usage = TurnFacts['usage'];

/** Why a provider did not answer. `crash` stands for every cause without a remedy of its own. */
export type Trouble = Extract<Failure['kind'], 'login' | 'quota' | 'rate-limit' | 'crash'>;

/** What every agent's stream is translated into. Its strings are as the agent gave them. */
export type AgentEvent =
  | { type: 'conversation'; id: string }
  | { type: 'model'; name: string }
  | { type: 'text'; text: string }
  | { type: 'command'; command: string }
  | { type: 'tool'; name: string; subject: string }
  /** When it failed, its first line says how. */
  | { type: 'output'; text: string; failed: boolean }
  | { type: 'log'; text: string }
  | { type: 'retry'; trouble: Trouble; message: string }
  | { type: 'usage'; usage: Usage }
  | { type: 'succeeded'; result: string }
  | { type: 'failed'; trouble: Trouble; message: string };

/** Translates one JSON line of one turn. A line that it does not know gives no events. */
export type Decoder = (line: unknown) => AgentEvent[];
