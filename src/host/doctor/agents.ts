import { type BuiltInAgent, builtInAgents, findProgram } from '../../../runners/agents/index.ts';
import type { Plan } from '../../engine/plan.ts';
import { note, type Observation, ok, problem, warning } from './observation.ts';
import { askVersion } from './version.ts';

const UNVERIFIED = '(never run by us)';

/** Every built-in agent, all at once. `plan` is null when the config is broken. */
export function examineAgents(cwd: string, plan: Plan | null): Promise<Observation[]> {
  return Promise.all(
    builtInAgents.map(async (agent) => {
      const seen = await examineAgent(agent, cwd, isSeated(agent, plan));
      return agent.verified ? seen : markUnverified(seen);
    }),
  );
}

async function examineAgent(agent: BuiltInAgent, cwd: string, isNeeded: boolean): Promise<Observation> {
  const { name, install, login } = agent;
  const program = findProgram(agent.program, process.env, cwd);
  if (!program) return note(name, `not installed. Install: ${install}`);

  const answer = await askVersion(program);
  switch (answer.kind) {
    case 'answered':
      return ok(name, `${answer.version} (to sign in, ${login})`);
    case 'silent':
      return warning(name, `no answer in ${answer.seconds}s. Try \`${program} --version\` yourself.`);
    case 'failed': {
      const text = `${program} does not start (${answer.cause}). Install it again: ${install}`;
      return isNeeded ? problem('machine', name, text) : warning(name, text);
    }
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

function isSeated({ name }: BuiltInAgent, plan: Plan | null): boolean {
  if (!plan || Object.hasOwn(plan.agents, name)) return false;
  return plan.seats.some(({ agent }) => agent === name);
}
