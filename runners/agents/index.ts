import type { Access, TurnRequest } from '../contract.ts';
import { type Adapter, grantFor } from './adapter.ts';
import { antigravity } from './antigravity/adapter.ts';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { COMMAND_POWERS } from './command.ts';
import { gemini } from './gemini/adapter.ts';
import { kimi } from './kimi/adapter.ts';
import { familyOf, providerOf } from './models.ts';
import { opencode } from './opencode/adapter.ts';

export { findProgram } from './find-program.ts';
export { isSameModel } from './models.ts';

/** In order of preference. */
const adapters: Adapter[] = [claude, codex, gemini, opencode, kimi, antigravity];

export interface BuiltInAgent
  extends Pick<Adapter, 'name' | 'vendor' | 'program' | 'verified' | 'install' | 'login' | 'models'> {
  /** It can run as its own TUI. */
  interactive: boolean;
}

export const builtInAgents: BuiltInAgent[] = adapters.map((adapter) => {
  const { name, vendor, program, verified, install, login, models } = adapter;
  return { name, vendor, program, verified, install, login, models, interactive: adapter.tui !== undefined };
});

export interface AgentDescription {
  /** Who sees the code. Null when we cannot know. */
  vendor: string | null;
  /** The family of its model, such as `Claude`. Null when we cannot know. */
  family: string | null;
  /** What the agent may really do, as a short phrase. */
  powers: string;
  /** It prints events, which are drawn as a transcript, and reads no keys. */
  streaming: boolean;
  /** Its hook puts every shell command to the gate. */
  gated: boolean;
}

export function describeAgent(
  agent: TurnRequest['agent'],
  access: Access,
  fullAccess: boolean,
  { model, interactive }: { model: string | null; interactive: boolean } = {
    model: null,
    interactive: false,
  },
): AgentDescription {
  const adapter = adapterFor(agent);
  const family = familyOf(model ?? '');
  if (!adapter) return { vendor: null, family, powers: COMMAND_POWERS, streaming: false, gated: false };
  return {
    vendor: adapter.vendor ?? providerOf(model ?? ''),
    family: family ?? adapter.family,
    powers: adapter.powers[grantFor(access, fullAccess)],
    streaming: !(interactive && adapter.tui),
    gated: adapter.gateDialect !== undefined,
  };
}

/** Null for an agent with a command of its own, even under a built-in name. */
export function adapterFor({ name, command }: TurnRequest['agent']): Adapter | null {
  return command ? null : (adapters.find((adapter) => adapter.name === name) ?? null);
}
