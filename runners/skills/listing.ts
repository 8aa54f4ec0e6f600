import { grantFor } from '../agents/adapter.ts';
import { adapterFor, findProgram } from '../agents/index.ts';
import type { Skill, TurnRequest } from '../contract.ts';

/** Agents cut a long tool result short, and Claude Code keeps only the start of a skill when it compacts. */
const MOST_KILOBYTES = 16;

/** Why a turn's agent cannot be left to load a skill by itself, as a clause. Null when it can. */
export function whyNotListed(
  { agent, access, fullAccess, env }: Pick<TurnRequest, 'agent' | 'access' | 'fullAccess' | 'env'>,
  { body }: Skill,
): string | null {
  const support = adapterFor(agent)?.skills;
  if (!support) return `${agent.name} cannot be given a skill for one turn`;
  if (!support.grants.includes(grantFor(access, fullAccess))) {
    return `${agent.name} loads no skills with ${access} access`;
  }
  if (support.needs && !findProgram(support.needs, env, '/')) {
    return `${agent.name} needs \`${support.needs}\` on the PATH to load one`;
  }
  if (Buffer.byteLength(body) > MOST_KILOBYTES * 1024) return `it has more than ${MOST_KILOBYTES} KB`;
  const expanded = support.expands?.exec(body)?.[0];
  return expanded ? `${agent.name} would not take its "${expanded.trim()}" as plain text` : null;
}
