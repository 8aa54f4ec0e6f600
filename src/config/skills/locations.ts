import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { skillFolders } from '../../../runners/agents/project-files.ts';
import { errorCode, errorMessage, UsageError } from '../../base/errors.ts';

export interface SkillRoots {
  /** The project's root. */
  root: string;
  home: string;
}

/** The path of every `SKILL.md`, the stronger first. */
export function findSkillFiles(roots: SkillRoots): string[] {
  return skillLocations(roots)
    .flatMap(pathsIn)
    .flatMap((folder) => pathsIn(folder).find(isSkillFile) ?? []);
}

/** The folders that hold skills: the project's before the user's. */
export function skillLocations({ root, home }: SkillRoots): string[] {
  const project = [...skillFolders('project'), '.'].map((folder) => join(root, folder, 'skills'));
  const user = skillFolders('user').map((folder) => join(home, folder, 'skills'));
  return [...new Set([...project, ...user])];
}

export function folderName(skillFile: string): string {
  return basename(dirname(skillFile));
}

function isSkillFile(path: string): boolean {
  return basename(path).toLowerCase() === 'skill.md';
}

function pathsIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).sort();
    return names.map((name) => join(folder, name));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return [];
    // Passing over it could silently pick a weaker skill of the same name.
    throw new UsageError(
      `${folder} cannot be searched for skills (${errorMessage(error)}). Check its permissions.`,
    );
  }
}
