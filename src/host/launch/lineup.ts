import { builtInAgents } from '../../../runners/agents/index.ts';
import { configFiles } from '../../api/catalog.ts';
import { type Assignments, editsFor } from '../../config/editing/assignments.ts';
import { editConfig } from '../../config/editing/edit-config.ts';
import type { ConfigFile } from '../../config/files.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Player } from '../../engine/vocabulary.ts';
import { availableAgents, describeSeat, kinshipWarnings, modeWarnings, requireAgent } from '../roster.ts';
import { NO_AGENT, type Preview, projectConfigPath } from './preview.ts';

/** Who plays each role, as a run would cast them. */
export interface Lineup {
  protocol: string;
  /** The project's config, whether or not it exists yet. */
  path: string;
  roles: CastRole[];
  /** All that could take a seat, each with the aliases of its models. */
  agents: { name: string; models: string[] }[];
  warnings: string[];
}

export interface CastRole extends Player {
  role: string;
  /** Who sees the code. Null when we cannot know. */
  provider: string | null;
}

export function readLineup(repository: Plan['repository'], preview: Preview): Lineup {
  const plan = preview(configFiles(repository.root));
  const available = availableAgents(plan);
  const absent = new Set(plan.seats.map(({ agent }) => agent).filter((agent) => !available.includes(agent)));
  return {
    protocol: plan.protocol,
    path: projectConfigPath(repository.root),
    roles: castRoles(plan),
    agents: agentsOnOffer(plan),
    warnings: [
      ...[...absent].map(absenceWarning),
      ...plan.warnings,
      ...kinshipWarnings(plan, plan.seats),
      ...modeWarnings(plan),
    ],
  };
}

/**
 * Writes the assignments to the project's config, and returns whether that changed it.
 * With `protocol`, they hold for that protocol alone.
 */
export function assignRoles(
  repository: Plan['repository'],
  preview: Preview,
  assignments: Assignments,
  protocol?: string,
): boolean {
  const path = projectConfigPath(repository.root);
  const files = configFiles(repository.root);
  const plan = preview(files);
  for (const [role, { agent }] of assignments) requireAgent(plan, agent, role);

  const weaker = files.filter((file) => file.path !== path);
  const empty: ConfigFile = { path, settings: {}, protocols: {} };
  const edits = editsFor(assignments, {
    project: files.find((file) => file.path === path) ?? empty,
    protocol: plan.protocol,
    isForProtocolAlone: protocol !== undefined,
    cast: (project) => preview([...weaker, project]).seats,
  });
  return editConfig(path, edits);
}

export function agentsOnOffer(plan: Plan): Lineup['agents'] {
  return availableAgents(plan).map((name) => ({ name, models: knownModels(plan, name) }));
}

export function castRoles(plan: Plan): CastRole[] {
  return plan.seats.map((seat) => {
    const { role, agent, model } = seat;
    return { role, agent, model, provider: describeSeat(plan, seat).vendor };
  });
}

/** A command of the user's own may borrow a built-in name, but not its models. */
function knownModels(plan: Plan, name: string): string[] {
  if (Object.hasOwn(plan.agents, name)) return [];
  return builtInAgents.find((agent) => agent.name === name)?.models ?? [];
}

function absenceWarning(agent: string): string {
  const what = agent === NO_AGENT ? 'No agent is installed' : `"${agent}" is not an agent on this machine`;
  return `${what}, so no run can start. See \`enbanc doctor\`.`;
}
