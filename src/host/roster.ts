import type { Adapter } from '../../runners/agents/adapter.ts';
import {
  type AgentDescription,
  adapterFor,
  builtInAgents,
  describeAgent,
  findProgram,
  knownAcpAgents,
} from '../../runners/agents/index.ts';
import type { TurnRequest } from '../../runners/contract.ts';
import { UsageError } from '../base/errors.ts';
import { suggestion } from '../base/suggestion.ts';
import { parsePlayer } from '../config/casting.ts';
import { type Plan, workFolder } from '../engine/plan.ts';
import { EXTERNAL_AGENT } from '../engine/service.ts';
import type { Player, Seat } from '../engine/vocabulary.ts';
import { isSandboxed } from './sandbox/state.ts';

export { isSameModel } from '../../runners/agents/index.ts';

const EXTERNAL_CLIENT: AgentDescription = {
  vendor: null,
  family: null,
  powers: 'whatever you start it with',
  streaming: false,
  gated: false,
};

/**
 * The agents that may get a seat by default, in order of preference. An ACP agent is among them only where
 * no built-in one is installed, since its access cannot be enforced.
 */
export function installedAgents(cwd: string): string[] {
  const builtIn = foundOnPath(builtInAgents, cwd);
  return builtIn.length > 0 ? builtIn : foundOnPath(knownAcpAgents, cwd);
}

/** All that could take a seat in a run. */
export function availableAgents(plan: Plan): string[] {
  const found = foundOnPath([...builtInAgents, ...knownAcpAgents], workFolder(plan));
  return [...new Set([...found, ...Object.keys(plan.agents)])];
}

/** Reads `AGENT[:MODEL]`, and makes sure that the agent can be started. */
export function resolveAgent(plan: Plan, text: string): Player {
  const player = parsePlayer(text);
  requireAgent(plan, player.agent);
  return player;
}

export function requireAgent(plan: Plan, name: string, role?: string): void {
  if (isExternal(plan, name) && plan.seatsExternals) return;
  const asked = role ? `The agent "${name}" of ${role}` : `The agent "${name}"`;
  if (isExternal(plan, name)) {
    throw new UsageError(
      `${asked} is a client of a protocol’s server, and ${plan.protocol} has none. Choose another agent.`,
    );
  }
  const spec = agentSpec(plan, name);
  const program = spec.command?.[0] ?? adapterFor(spec)?.program;
  if (program === undefined) {
    const known = [
      ...builtInAgents.map((agent) => agent.name),
      ...foundOnPath(knownAcpAgents, workFolder(plan)),
      ...Object.keys(plan.agents),
    ];
    throw new UsageError(
      `${asked} is unknown. ${suggestion(name, known)} A program of your own goes under [agents] in enbanc.toml.`,
    );
  }
  if (!findProgram(program, process.env, workFolder(plan))) {
    throw new UsageError(
      `${asked} needs the program "${program}", which was not found. Install it, or choose another agent.`,
    );
  }
  if (plan.requiresGate && !plan.fullAccess && !spec.command && !adapterFor(spec)?.gateDialect) {
    throw new UsageError(
      `${asked} has no hook for the command gate, which ${plan.protocol} relies on. ` +
        'Choose another agent, or let it run any command with --allow-full-access.',
    );
  }
}

export function describeSeat(plan: Plan, { agent, model, access, interactive }: Seat): AgentDescription {
  if (isExternal(plan, agent)) return EXTERNAL_CLIENT;
  return describeAgent(agentSpec(plan, agent), access, plan.fullAccess, {
    model,
    interactive,
    isSandboxed: isSandboxed(plan),
  });
}

/** The seat's agent, and all that may come to play it. */
export function playersOf(seat: Seat): Player[] {
  return [seat, ...seat.fallback, ...(seat.alternates ?? [])];
}

/** Models go easy on work of their own family. */
export function kinshipWarnings(plan: Plan, seats: Seat[]): string[] {
  const familiesOf = (part: Seat['part']): Set<string> =>
    new Set(seats.flatMap((seat) => (seat.part === part && describeSeat(plan, seat).family) || []));
  const judging = familiesOf('reviewer');
  return [...familiesOf('author')]
    .filter((family) => judging.has(family))
    .map(
      (family) => `The author and a judge are from one model family (${family}), and may share blind spots.`,
    );
}

/** For roles that ask for a TUI which their agent does not have here. */
export function modeWarnings(plan: Plan): string[] {
  return plan.seats
    .filter((seat) => seat.interactive && describeSeat(plan, seat).streaming)
    .map(({ role, agent }) => `${agent} has no interactive mode here, so ${role} is shown as a transcript.`);
}

export function isExternal({ agents }: Plan, name: string): boolean {
  return name === EXTERNAL_AGENT && !Object.hasOwn(agents, name);
}

export function agentSpec({ agents }: Plan, name: string): TurnRequest['agent'] {
  return Object.hasOwn(agents, name) ? { name, ...agents[name] } : { name };
}

function foundOnPath(agents: Adapter[], cwd: string): string[] {
  return agents.filter(({ program }) => findProgram(program, process.env, cwd)).map(({ name }) => name);
}
