import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, UsageError } from '../../base/errors.ts';

/** Where a command writes a skill unless `--dir` says otherwise, from the repository's root. */
export const SKILLS_FOLDER = '.agents/skills';

/** Writes a skill's file for a command that has `--force` and `--dir`. One that differs may hold the user's edits. */
export function saveSkill(
  path: string,
  text: string,
  mayReplace: boolean,
): 'created' | 'replaced' | 'unchanged' {
  try {
    const existing = existsSync(path) ? readFileSync(path, 'utf8') : null;
    if (existing === text) return 'unchanged';
    if (existing !== null && !mayReplace) {
      throw new UsageError(
        `${path} is there already and differs, so nothing was written. Replace it with --force, or choose another folder with --dir.`,
      );
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: mayReplace ? 'w' : 'wx' });
    return existing === null ? 'created' : 'replaced';
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `${path} cannot be written (${errorMessage(error)}). Choose another folder with --dir.`,
    );
  }
}
