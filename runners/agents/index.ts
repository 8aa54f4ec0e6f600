import type { Access, TurnRequest } from '../contract.ts';
import { type Adapter, grantFor } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { COMMAND_POWERS } from './command.ts';

export { findProgram } from './find-program.ts';

const adapters: Adapter[] = [claude, codex];

export const builtInAgents: Pick<Adapter, 'name' | 'vendor' | 'program'>[] = adapters.map(
  ({ name, vendor, program }) => ({ name, vendor, program }),
);

export interface AgentDescription {
  /** Who sees the code. Null when we cannot know. */
  vendor: string | null;
  /** What the agent may really do, as a short phrase. */
  powers: string;
  /** It prints events, which are drawn as a transcript, and reads no keys. */
  streaming: boolean;
}

export function describeAgent(
  agent: TurnRequest['agent'],
  access: Access,
  fullAccess: boolean,
): AgentDescription {
  const adapter = adapterFor(agent);
  if (!adapter) return { vendor: null, powers: COMMAND_POWERS, streaming: false };
  return { vendor: adapter.vendor, powers: adapter.powers[grantFor(access, fullAccess)], streaming: true };
}

/** Null for an agent with a command of its own, even under a built-in name. */
export function adapterFor({ name, command }: TurnRequest['agent']): Adapter | null {
  return command ? null : (adapters.find((adapter) => adapter.name === name) ?? null);
}
