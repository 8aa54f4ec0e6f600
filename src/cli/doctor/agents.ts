import type { Adapter } from '../../../runners/agents/adapter.ts';
import { builtInAgents, findProgram, knownAcpAgents } from '../../../runners/agents/index.ts';
import { sandboxFault } from '../../../runners/sandbox/bubblewrap.ts';
import type { Plan } from '../../engine/plan.ts';
import { obstacleOf } from '../../host/launch/readiness.ts';
import { note, type Observation, ok, problem, warning } from './observation.ts';
import { askVersion } from './version.ts';

const UNVERIFIED = '(never run by us)';

/** Every built-in agent, all at once, and the ACP agents that are installed. `plan` is null when the config is broken. */
export async function examineAgents(cwd: string, root: string, plan: Plan | null): Promise<Observation[]> {
  const builtIn = await Promise.all(
    builtInAgents.map(async (agent) => {
      const seen = await examineAgent(agent, cwd, isSeated(agent, plan));
      return agent.verified ? seen : markUnverified(seen);
    }),
  );
  const overAcp = knownAcpAgents.flatMap(({ name, program }) => {
    const path = findProgram(program, process.env, cwd);
    return path ? note(name, `${UNVERIFIED} ${path}, over the Agent Client Protocol`) : [];
  });
  const settings = builtInAgents.flatMap(({ name, settingsWarnings }) =>
    (settingsWarnings?.(root, process.env) ?? []).map((text) => warning(name, text)),
  );
  return [
    ...builtIn,
    ...overAcp,
    ...settings,
    note('logins', 'not tried on a model, so a wrong key shows only in a run'),
  ];
}

async function examineAgent(agent: Adapter, cwd: string, isNeeded: boolean): Promise<Observation> {
  const { name, install, login } = agent;
  const program = findProgram(agent.program, process.env, cwd);
  if (!program) return note(name, `not installed. Install: ${install}`);

  const [answer, readiness] = await Promise.all([
    askVersion(program),
    agent.examine?.({ cwd, env: process.env }),
  ]);
  const fault = (text: string): Observation =>
    isNeeded ? problem('machine', name, text) : warning(name, text);
  switch (answer.kind) {
    case 'answered': {
      const obstacle = obstacleOf(
        name,
        readiness && !sandboxFault() ? { ...readiness, sandboxFault: undefined } : readiness,
      );
      if (obstacle) return fault(`${answer.version} ${obstacle}`);
      return ok(
        name,
        `${answer.version} (${readiness?.billing ? `billed to ${readiness.billing}` : `to sign in, ${login}`})`,
      );
    }
    case 'silent':
      return warning(name, `no answer in ${answer.seconds}s. Try \`${program} --version\` yourself.`);
    case 'failed':
      return fault(`${program} does not start (${answer.cause}). Install it again: ${install}`);
  }
}

/** The mark comes first, so that a command to copy still ends its line. */
function markUnverified(seen: Observation): Observation {
  return {
    ...seen,
    status: seen.status === 'ok' ? 'warning' : seen.status,
    text: `${UNVERIFIED} ${seen.text}`,
  };
}

function isSeated({ name }: Adapter, plan: Plan | null): boolean {
  if (!plan || Object.hasOwn(plan.agents, name)) return false;
  return plan.seats.some(({ agent }) => agent === name);
}
