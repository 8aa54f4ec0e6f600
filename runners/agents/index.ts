import type { Access, TurnRequest } from '../contract.ts';
import { acpAdapter, knownAcpAdapter } from './acp/adapter.ts';
import { KNOWN_ACP_AGENTS } from './acp/known.ts';
import { type Adapter, grantFor } from './adapter.ts';
import { antigravity } from './antigravity/adapter.ts';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { COMMAND_POWERS, SANDBOXED_COMMAND_POWERS } from './command.ts';
import { gemini } from './gemini/adapter.ts';
import { kimi } from './kimi/adapter.ts';
import { familyOf, providerOf } from './models.ts';
import { opencode } from './opencode/adapter.ts';

export { findProgram } from './find-program.ts';
export { isSameModel } from './models.ts';

/** The agents with an adapter of their own, in order of preference. */
export const builtInAgents: Adapter[] = [claude, codex, gemini, opencode, kimi, antigravity];

/** Those that need no config either, and are driven over the Agent Client Protocol. */
export const knownAcpAgents: Adapter[] = KNOWN_ACP_AGENTS.map(knownAcpAdapter);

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
  /** Only the commands that it asks permission for reach the gate. */
  gatedWhenItAsks?: boolean;
}

export function describeAgent(
  agent: TurnRequest['agent'],
  access: Access,
  fullAccess: boolean,
  {
    model,
    interactive,
    isSandboxed,
  }: { model: string | null; interactive: boolean; isSandboxed?: boolean } = {
    model: null,
    interactive: false,
  },
): AgentDescription {
  const adapter = adapterFor(agent);
  const family = familyOf(model ?? '');
  if (!adapter) {
    const powers = isSandboxed ? SANDBOXED_COMMAND_POWERS : COMMAND_POWERS;
    return { vendor: null, family, powers, streaming: false, gated: false };
  }
  const grant = grantFor(access, fullAccess);
  return {
    vendor: adapter.vendor ?? providerOf(model ?? ''),
    family: family ?? adapter.family,
    powers: (isSandboxed && adapter.sandboxedPowers[grant]) || adapter.powers[grant],
    streaming: !(interactive && adapter.tui),
    gated: adapter.gateDialect !== undefined && !adapter.isGatedOnlyWhenItAsks,
    gatedWhenItAsks: adapter.isGatedOnlyWhenItAsks,
  };
}

/** Null for an agent with a plain command of its own, even under a built-in name. */
export function adapterFor({ name, command, acp }: TurnRequest['agent']): Adapter | null {
  const all = [...builtInAgents, ...knownAcpAgents];
  if (!command) return all.find((adapter) => adapter.name === name) ?? null;
  const same = all.find(({ program }) => program === command[0]);
  return acp ? acpAdapter(name, command, same) : null;
}
