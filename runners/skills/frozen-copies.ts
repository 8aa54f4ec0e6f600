import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { fillTrimmed } from '../../src/base/template.ts';
import type { SkillCopies } from '../agents/adapter.ts';
import { adapterFor } from '../agents/index.ts';
import type { Skill, TurnRequest } from '../contract.ts';
import listedSkills from '../prompts/listed-skills.md';
import skillCopy from '../prompts/skill-copy.md';

/** The Agent Skills format allows a name 64 characters, and a description 1024. */
const LONGEST_STEM = 50;
const LONGEST_DESCRIPTION = 1024;

/** Writes a turn's skills into its folder, for its agent to list. Null when it has none. */
export function writeSkillCopies(request: TurnRequest): SkillCopies | null {
  const { skills = [] } = request;
  if (skills.length === 0) return null;
  const root = rootOf(request);
  rmSync(root, { recursive: true, force: true });
  const names = skills.map((skill) => {
    const { name, file } = copyOf(skill, request);
    const description = (skill.description || skill.name).slice(0, LONGEST_DESCRIPTION);
    const frontMatter = stringify({ name, description }, { lineWidth: 0 }).trim();
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${fillTrimmed(skillCopy, { ...skill, frontMatter })}\n`);
    return name;
  });
  return { root, folder: join(root, 'skills'), names };
}

/** The request with a brief that begins by naming its skills. */
export function namingSkills(request: TurnRequest): TurnRequest {
  const { skills = [], agent, brief } = request;
  if (skills.length === 0) return request;
  const copies = skills.map((skill) => copyOf(skill, request));
  const notice = fillTrimmed(listedSkills, { copies, prefix: adapterFor(agent)?.skills?.prefix });
  return { ...request, brief: `${notice}\n\n${brief}` };
}

/**
 * Agents also list the skills of the checkout, where an author can edit one or add one. So a copy has
 * a name that nobody knew before its conversation began, and no other skill can stand in for it.
 */
function copyOf(skill: Skill, request: TurnRequest): { name: string; file: string } {
  const words = skill.name
    .slice(0, LONGEST_STEM)
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['skill'];
  const mark = createHash('sha256').update(`${request.conversation.id} ${skill.folder}`).digest('hex');
  const name = [...words, mark.slice(0, 8)].join('-');
  return { name, file: join(rootOf(request), 'skills', name, 'SKILL.md') };
}

function rootOf({ folder }: TurnRequest): string {
  return resolve(folder, 'skill-copies');
}
