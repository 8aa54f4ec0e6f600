import { dirname } from 'node:path';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { suggestion } from '../../base/suggestion.ts';
import { findSkillFiles, folderName, type SkillRoots, skillLocations } from './locations.ts';
import { readSkill, type Skill } from './skill-file.ts';

export type { Skill } from './skill-file.ts';

export interface ListedSkill extends Omit<Skill, 'body'> {
  /** Why it cannot be used. */
  problem: string | null;
}

interface Found extends ListedSkill {
  path: string;
}

/** The named skills in the order given, each once. Throws `UsageError`. */
export function loadSkills(names: string[], roots: SkillRoots): Skill[] {
  if (names.length === 0) return [];
  const found = findSkillFiles(roots).map(inspect);
  const paths = names.map((name) => {
    const skill = found.find((candidate) => answersTo(candidate, name));
    if (!skill) throw unknownSkill(name, found, roots);
    return skill.path;
  });
  return [...new Set(paths)].map(readSkill);
}

/** Every skill that a role could be given, less those that a stronger one of the same name hides. */
export function listSkills(roots: SkillRoots): ListedSkill[] {
  const found = findSkillFiles(roots).map(inspect);
  return found
    .filter((skill) => found.find((other) => answersTo(other, skill.name)) === skill)
    .map(({ path: _, ...skill }) => skill);
}

/** A broken skill stops only a run that asks for it. */
function inspect(path: string): Found {
  try {
    const { name, description, folder } = readSkill(path);
    return { name, description, folder, path, problem: null };
  } catch (error) {
    return {
      name: folderName(path),
      description: '',
      folder: dirname(path),
      path,
      problem: errorMessage(error),
    };
  }
}

/** Some agents know a skill by its folder, and others by its front matter. */
function answersTo({ name, path }: Found, asked: string): boolean {
  return [name, folderName(path)].map(comparable).includes(comparable(asked));
}

function comparable(name: string): string {
  return name.trim().normalize().toLowerCase();
}

function unknownSkill(name: string, found: Found[], roots: SkillRoots): UsageError {
  const known = [...new Set(found.map((skill) => comparable(skill.name)))];
  const next =
    known.length > 0 ? suggestion(name, known) : `Write it as ${name}/SKILL.md in one of these folders.`;
  return new UsageError(
    `There is no skill "${name}". ${next} Looked in: ${skillLocations(roots).join(', ')}.`,
  );
}
