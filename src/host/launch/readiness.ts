import type { Readiness } from '../../../runners/agents/adapter.ts';
import { adapterFor, builtInAgents } from '../../../runners/agents/index.ts';
import { UsageError } from '../../base/errors.ts';
import { type Plan, workFolder } from '../../engine/plan.ts';
import type { Seat } from '../../engine/vocabulary.ts';
import { agentSpec, installedAgents, playersOf } from '../roster.ts';
import { isSandboxed } from '../sandbox/state.ts';

export interface ExaminedPlan {
  plan: Plan;
  /** Of each agent that was examined, by name. */
  readiness: Map<string, Readiness>;
  /** The installed agents, less those found unable to work. */
  ready: string[];
  /** About the agents that cannot work, and that the run can do without. */
  warnings: string[];
}

/** Agents that were found able to work, by name, so that planning again need not start them again. */
export type Examinations = Map<string, Readiness | undefined>;

/**
 * Casts a plan, and casts it again without each agent that turns out unable to work here. Only those that
 * get a seat are examined, since each takes a moment. One that the config names keeps its seat.
 */
export async function castReadyAgents(
  cwd: string,
  cast: (installed: string[]) => Promise<Plan>,
  known: Examinations = new Map(),
): Promise<ExaminedPlan> {
  const readiness = new Map<string, Readiness>();
  const installed = installedAgents(cwd);
  let ready = installed;
  let plan = await cast(ready);
  while (await examineNewcomers(plan, readiness, known)) {
    const able = installed.filter((name) => obstacleOf(name, readiness.get(name)) === null);
    // With none left, the last cast stands, so that its refusal says what to mend.
    if (able.length === 0 || able.length === ready.length) break;
    ready = able;
    plan = await cast(ready);
  }
  const playing = new Set(plan.seats.map(({ agent }) => agent));
  const reserves = new Set(plan.seats.flatMap(playersOf).map(({ agent }) => agent));
  const warnings = [...readiness].flatMap(([name, state]) => {
    const obstacle = playing.has(name) ? null : obstacleOf(name, state);
    return obstacle
      ? `${name} ${reserves.has(name) ? 'could not take over' : 'gets no seat'}, since it ${obstacle}.`
      : [];
  });
  return { plan, readiness, ready, warnings };
}

/** Refuses a run that would pay for some turns and then stop at an agent that cannot work. */
export function requireReadyAgents({ plan, readiness }: ExaminedPlan): void {
  for (const seat of plan.seats) {
    const state = readiness.get(seat.agent);
    const obstacle = obstacleOf(
      seat.agent,
      usesSandbox(plan, seat) ? state : state && { ...state, sandboxFault: undefined },
    );
    if (obstacle)
      throw new UsageError(`The agent "${seat.agent}" of ${seat.role} ${obstacle}, or choose another agent.`);
  }
}

/** What keeps an agent from working, with the fix, as a phrase to follow its name. */
export function obstacleOf(name: string, readiness: Readiness | undefined): string | null {
  const { isLoggedOut, missingKey, sandboxFault } = readiness ?? {};
  if (missingKey) return `is not logged in: set ${missingKey}`;
  if (isLoggedOut) return `is not logged in: ${builtInAgents.find((agent) => agent.name === name)?.login}`;
  if (sandboxFault) {
    return `could open no file, as its sandbox does not start here (${sandboxFault}): allow user namespaces`;
  }
  return null;
}

/** Returns whether there were any. */
async function examineNewcomers(
  plan: Plan,
  readiness: Map<string, Readiness>,
  known: Examinations,
): Promise<boolean> {
  const place = { cwd: workFolder(plan), env: process.env };
  const installed = installedAgents(place.cwd);
  const names = new Set(plan.seats.flatMap(playersOf).map(({ agent }) => agent));
  const newcomers = [...names].filter((name) => installed.includes(name) && !readiness.has(name));
  const states = await Promise.all(
    newcomers.map((name) => known.get(name) ?? adapterFor(agentSpec(plan, name))?.examine?.(place)),
  );
  for (const [index, name] of newcomers.entries()) {
    const state = states[index] ?? { billing: null };
    // One that cannot work is asked again, since the user may have logged in meanwhile.
    if (obstacleOf(name, state) === null) known.set(name, states[index]);
    // In Enbanc's sandbox an agent runs without its own.
    readiness.set(name, isSandboxed(plan) ? { ...state, sandboxFault: undefined } : state);
  }
  return newcomers.length > 0;
}

function usesSandbox({ fullAccess }: Plan, { access }: Seat): boolean {
  return !fullAccess || access === 'read';
}
