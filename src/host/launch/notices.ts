import { adapterFor } from '../../../runners/agents/index.ts';
import { hasListPrice } from '../../../runners/prices.ts';
import { listed } from '../../base/quantities.ts';
import { shellWord } from '../../base/shell-word.ts';
import { PROJECT_CONFIG } from '../../config/files.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Player } from '../../engine/vocabulary.ts';
import { uncommittedPaths } from '../../workspace/git/uncommitted.ts';
import { agentSpec, playersOf } from '../roster.ts';
import type { ExaminedPlan } from './readiness.ts';

/** Every command that a config has Enbanc run, beside the checks. */
export function commandNotices(plan: Plan): string[] {
  const agents = agentsOf(plan).filter((name) => Object.hasOwn(plan.agents, name));
  return [
    ...(plan.workspace.setup ? [`Set-up runs: ${visible(plan.workspace.setup)}`] : []),
    ...agents.map(
      (name) => `${name} runs: ${visible((agentSpec(plan, name).command ?? []).map(shellWord).join(' '))}`,
    ),
  ];
}

/** Only what changes after the start is judged, which surprises one who wanted their own change reviewed. */
export async function unjudgedWorkNotices({
  repository,
  recordPaths,
  base,
  change,
  tasks,
}: Plan): Promise<string[]> {
  const paths =
    base || change ? [] : await uncommittedPaths(repository.root, [...recordPaths, PROJECT_CONFIG]);
  if (paths.length === 0) return [];
  if (tasks)
    return [`The tasks start from your last commit, without your changes to ${visible(listed(paths))}.`];
  return [
    `Your uncommitted work is part of the starting point, and will not be judged: ${visible(listed(paths))}.`,
  ];
}

export function billingNotices({ plan, readiness }: ExaminedPlan): string[] {
  return agentsOf(plan)
    .filter((name) => adapterFor(agentSpec(plan, name)))
    .map(
      (name) =>
        `${name} is billed to ${visible(readiness.get(name)?.billing ?? 'the provider in its own settings')}.`,
    );
}

/** Names the roles whose turns a budget may not see. */
export async function budgetNotices(plan: Plan): Promise<string[]> {
  if (plan.caps.budgetUsd === null) return [];
  const rolesByGap = new Map<string, Set<string>>();
  for (const seat of plan.seats) {
    for (const player of playersOf(seat)) {
      const gap = await costGap(plan, player);
      if (gap) rolesByGap.set(gap, (rolesByGap.get(gap) ?? new Set<string>()).add(seat.role));
    }
  }
  return [...rolesByGap].map(([gap, roles]) => `The budget does not count ${[...roles].join(', ')} ${gap}.`);
}

async function costGap(plan: Plan, { agent, model }: Player): Promise<string | null> {
  const spec = agentSpec(plan, agent);
  const reports = adapterFor(spec)?.reports;
  if (reports === 'cost') return null;
  if (reports === undefined && spec.command) return `unless ${agent} writes its cost to ENBANC_USAGE_FILE`;
  if (reports === undefined || reports === 'nothing') return `on ${agent}, which reports no usage`;
  if (reports === 'maybe') return `unless ${agent} reports a cost, or tokens of a model with a list price`;
  if (model === null) return `unless the model that ${agent} chooses has a list price`;
  return (await hasListPrice(model)) ? null : `on ${agent}, as no list price is known for ${model}`;
}

function agentsOf({ seats }: Plan): string[] {
  return [...new Set(seats.flatMap(playersOf).map(({ agent }) => agent))];
}

/** A carriage return or an escape sequence could hide part of a command from the operator. */
function visible(command: string): string {
  return command.replace(/[\p{Cc}\p{Cf}]/gu, (sign) =>
    sign === '\n' ? '\\n' : `\\u{${sign.codePointAt(0)?.toString(16)}}`,
  );
}
