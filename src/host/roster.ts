import {
  type AgentDescription,
  builtInAgents,
  describeAgent,
  findProgram,
} from '../../runners/agents/index.ts';
import { parsePlayer } from '../config/casting.ts';
import { type Plan, workFolder } from '../engine/plan.ts';
import { suggestion } from '../engine/suggestion.ts';
import { UsageError } from '../engine/usage-error.ts';
import type { Seat } from '../engine/vocabulary.ts';

/** The built-in agents that this machine has. */
export function installedAgents(cwd: string): string[] {
  return builtInAgents
    .filter(({ program }) => findProgram(program, process.env, cwd))
    .map(({ name }) => name);
}

/** All that could take a seat in a run. */
export function availableAgents(plan: Plan): string[] {
  return [...new Set([...installedAgents(workFolder(plan)), ...Object.keys(plan.agents)])];
}

/** Reads `AGENT[:MODEL]`, and makes sure that the agent can be started. */
export function resolveAgent(plan: Plan, text: string): Pick<Seat, 'agent' | 'model'> {
  const player = parsePlayer(text);
  requireAgent(plan, player.agent);
  return player;
}

export function requireAgent(plan: Plan, name: string, role?: string): void {
  const asked = role ? `The agent "${name}" of ${role}` : `The agent "${name}"`;
  const program =
    agentSpec(plan, name).command?.[0] ?? builtInAgents.find((agent) => agent.name === name)?.program;
  if (program === undefined) {
    const known = [...builtInAgents.map((agent) => agent.name), ...Object.keys(plan.agents)];
    throw new UsageError(
      `${asked} is unknown. ${suggestion(name, known)} A program of your own goes under [agents] in enbanc.toml.`,
    );
  }
  if (!findProgram(program, process.env, workFolder(plan))) {
    throw new UsageError(
      `${asked} needs the program "${program}", which was not found. Install it, or choose another agent.`,
    );
  }
}

export function describeSeat(plan: Plan, { agent, access }: Seat): AgentDescription {
  return describeAgent(agentSpec(plan, agent), access, plan.fullAccess);
}

export function agentSpec({ agents }: Plan, name: string): { name: string; command?: string[] } {
  return Object.hasOwn(agents, name) ? { name, ...agents[name] } : { name };
}
