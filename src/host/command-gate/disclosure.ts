import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentDescription } from '../../../runners/agents/index.ts';
import { listed } from '../../base/quantities.ts';
import type { Plan } from '../../engine/plan.ts';
import { OWN_RULE_FILE, readRuleFile, ruleFileIn } from '../../policy/rule-file.ts';
import { recordsHome } from '../../runs/records.ts';
import { describeSeat, isExternal, playersOf } from '../roster.ts';
import { shimFolder } from './shim.ts';

/** What the gate does in a run, and whom it does not reach, for before the run starts. */
export function gateNotices(plan: Plan): string[] {
  const ungated = playersWho(plan, ({ gated, gatedWhenItAsks }) => !gated && !gatedWhenItAsks);
  const asking = playersWho(plan, ({ gatedWhenItAsks = false }) => gatedWhenItAsks);
  const hasClients = plan.seats.some(({ agent }) => isExternal(plan, agent));
  return [
    plan.commandPolicy === 'guard'
      ? 'destructive commands are denied, and the rest run'
      : `destructive commands are denied, and you are asked about those that ${ruleFileIn(plan.repository.root)} does not list (headless without --wait, they are denied)`,
    ...(ungated.length > 0
      ? [`not gated, except through \`enbanc command exec\`: ${listed(ungated, ungated.length)}`]
      : []),
    ...(asking.length > 0
      ? [`gated only when the agent asks permission: ${listed(asking, asking.length)}`]
      : []),
    ...(hasClients ? [`clients find \`triad\` in ${shimFolder(recordsHome())}`] : []),
  ];
}

export function gateWarnings({ repository: { root } }: Plan): string[] {
  const { fault } = readRuleFile(root);
  const used = ruleFileIn(root);
  const isShadowed = used !== OWN_RULE_FILE && existsSync(join(root, OWN_RULE_FILE));
  return [
    ...(fault === null ? [] : [`Every command will be denied until this is mended: ${fault}`]),
    ...(isShadowed ? [`${OWN_RULE_FILE} is not read, since there is a ${used}. Keep one of the two.`] : []),
  ];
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
