import { join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { SKILLS_FOLDER, saveSkill } from '../../config/skills/save.ts';
import { requireRepository } from '../../host/launch/planning.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import skill from '../prompts/review-skill.md';

export interface InitFlags {
  json?: boolean;
  force?: boolean;
  skill?: boolean;
  dir?: string;
}

const NAME = 'enbanc-review';

/** Writes the skill with which a coding agent asks for a review of its own work. */
export async function initSkill({ json, force = false, dir }: InitFlags): Promise<number> {
  if (dir === '') throw new UsageError('--dir is empty. Name a folder.');
  const folder = dir ?? join((await requireRepository(process.cwd())).root, SKILLS_FOLDER);
  const path = resolve(folder, NAME, 'SKILL.md');
  const change = saveSkill(path, skill, force);

  const done = { created: `Wrote ${path}`, replaced: `Replaced ${path}`, unchanged: `${path} is up to date` };
  const next = 'Commit it, and tell your agent: Have Enbanc review your work.';
  console.log(json ? jsonLine({ v: 1, path, name: NAME, change }) : plain(`${done[change]}\n${next}`));
  return 0;
}
