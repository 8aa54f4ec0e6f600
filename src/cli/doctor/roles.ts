import { homedir } from 'node:os';
import { errorMessage } from '../../base/errors.ts';
import { listed } from '../../base/quantities.ts';
import { listSkills, loadSkills } from '../../config/skills/load.ts';
import { agentLabel } from '../../engine/controls/command.ts';
import type { Plan } from '../../engine/plan.ts';
import type { Player, Seat } from '../../engine/vocabulary.ts';
import { NO_AGENT } from '../../host/launch/preview.ts';
import { describeSeat, requireAgent } from '../../host/roster.ts';
import { note, type Observation, ok, problem, warning } from './observation.ts';

/** Who would play each role, and who would see the code. */
export function examineRoles(plan: Plan): Observation[] {
  const filled = plan.seats.filter(({ agent }) => agent !== NO_AGENT);
  const empty = plan.seats.filter(({ agent }) => agent === NO_AGENT).map(({ role }) => role);
  const advice = 'Install one, or add a program of your own under [agents] in enbanc.toml.';
  return [
    ...filled.map((seat) => examineSeat(plan, seat)),
    ...(empty.length > 0
      ? [problem('machine', 'roles', `no agent can play ${listed(empty, 5)}. ${advice}`)]
      : []),
  ];
}

/** The skills that each role is given, and those that it could be. A plan exists only if they load. */
export function examineSkills({ seats, repository }: Plan): Observation[] {
  const roots = { root: repository.root, home: homedir() };
  const given = seats.flatMap(({ role, skills }) =>
    loadSkills(skills, roots).map(({ name, folder }) => ok('skill', `${name}, for ${role}: ${folder}`)),
  );
  try {
    const usable = listSkills(roots).flatMap((skill) => (skill.problem ? [] : skill.name));
    return [...given, note('skills', usable.length > 0 ? `found: ${listed(usable, 8)}` : 'none found')];
  } catch (error) {
    return [...given, warning('skills', errorMessage(error))];
  }
}

function examineSeat(plan: Plan, seat: Seat): Observation {
  try {
    for (const { agent } of [seat, ...seat.fallback]) requireAgent(plan, agent);
  } catch (error) {
    return problem('config', seat.role, errorMessage(error));
  }
  const describe = (player: Player): string => {
    const { vendor } = describeSeat(plan, { ...seat, ...player });
    return `${agentLabel(player)}, code goes to ${vendor ?? 'an unknown provider'}`;
  };
  return ok(seat.role, [seat, ...seat.fallback].map(describe).join('; at a rate limit '));
}
