import type { AgentDescription } from '../../../runners/agents/index.ts';
import { listed } from '../../base/quantities.ts';
import type { Plan } from '../../engine/plan.ts';
import { RULE_FILE, readRuleFile } from '../../policy/rule-file.ts';
import { recordsHome } from '../../runs/records.ts';
import { describeSeat, isExternal, playersOf } from '../roster.ts';
import { shimFolder } from './shim.ts';

const POLICIES = {
  guard: 'destructive commands are denied, and the rest run',
  ask: `destructive commands are denied, and you are asked about those that ${RULE_FILE} does not list (headless without --wait, they are denied)`,
};

/** What the gate does in a run, and whom it does not reach, for before the run starts. */
export function gateNotices(plan: Plan): string[] {
  const ungated = playersWho(plan, ({ gated, gatedWhenItAsks }) => !gated && !gatedWhenItAsks);
  const asking = playersWho(plan, ({ gatedWhenItAsks = false }) => gatedWhenItAsks);
  const hasClients = plan.seats.some(({ agent }) => isExternal(plan, agent));
  return [
    POLICIES[plan.commandPolicy],
    ...(ungated.length > 0
      ? [`not gated, except through \`triad exec\`: ${listed(ungated, ungated.length)}`]
      : []),
    ...(asking.length > 0
      ? [`gated only when the agent asks permission: ${listed(asking, asking.length)}`]
      : []),
    ...(hasClients ? [`clients find \`triad\` in ${shimFolder(recordsHome())}`] : []),
  ];
}

export function gateWarnings({ repository }: Plan): string[] {
  const { fault } = readRuleFile(repository.root);
  return fault === null ? [] : [`Every command will be denied until this is mended: ${fault}`];
}

/** Each role, and the role as each other agent that may come to play it. */
function playersWho(plan: Plan, fits: (description: AgentDescription) => boolean): string[] {
  const names = plan.seats.flatMap((seat) =>
    playersOf(seat)
      .filter((player) => fits(describeSeat(plan, { ...seat, ...player })))
      .map(({ agent }) => (agent === seat.agent ? seat.role : `${seat.role} as ${agent}`)),
  );
  return [...new Set(names)];
}
