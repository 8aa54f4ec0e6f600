import { homedir } from 'node:os';
import { listSkills, loadSkills } from '../../config/skills/load.ts';
import { agentLabel } from '../../engine/controls/command.ts';
import type { Plan } from '../../engine/plan.ts';
import { listed } from '../../engine/quantities.ts';
import { errorMessage } from '../../engine/usage-error.ts';
import type { Player, Seat } from '../../engine/vocabulary.ts';
import { describeSeat, requireAgent } from '../roster.ts';
import { note, type Observation, ok, problem, warning } from './observation.ts';
import { NO_AGENT } from './preview.ts';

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

/** Each skill that a role is given, and a line for the others. */
export function examineSkills({ seats, repository }: Plan): Observation[] {
  const roots = { root: repository.root, home: homedir() };
  const names = new Set(seats.flatMap(({ skills }) => skills));
  const configured = [...names].map((name) => {
    const roles = seats.filter(({ skills }) => skills.includes(name)).map(({ role }) => role);
    try {
      const [skill] = loadSkills([name], roots);
      return ok('skill', `${name}, for ${roles.join(', ')}: ${skill?.folder}`);
    } catch (error) {
      return problem('config', 'skill', errorMessage(error));
    }
  });
  try {
    const usable = listSkills(roots).flatMap((skill) => (skill.problem ? [] : skill.name));
    const given = names.size === 0 ? 'no role has one; ' : '';
    return [...configured, note('skills', `${given}found: ${listed(usable, 8) || 'none'}`)];
  } catch (error) {
    return [...configured, warning('skills', errorMessage(error))];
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
