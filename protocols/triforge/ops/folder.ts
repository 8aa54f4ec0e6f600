import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { repo, UsageError, userInput } from 'enbanc';
import { LANES } from '../rules/convergence.ts';

export const USUAL_FOLDER = 'ops';
const SPARE_FOLDER = '.triforge';
export const SENTINEL = '.sprint-complete';

/** The first line of every file that the supervisor writes, so that a later sprint can tell them from the user's. */
const MARK = 'Kept by Enbanc for Triforge sprints.';

export const REVIEW_FILES = [...LANES.map(laneFileName), 'TEST_RESULTS.md'];
/** Each sprint writes these anew. */
export const SPRINT_FILES = ['TASKS.md', 'STATE.md', 'ARCHITECTURE.md', 'CONVENTIONS.md', 'CONTRACTS.md'];
const FILES = [
  ...REVIEW_FILES,
  ...SPRINT_FILES,
  'MEMORY.md',
  'CHANGELOG.md',
  'leases.toml',
  '.gitignore',
  SENTINEL,
];
const SUBFOLDERS = ['solutions', 'decisions', 'archive'];

export function laneFileName(lane: string): string {
  return `REVIEW_${lane.toUpperCase()}.md`;
}

/** The supervisor's own paths. They are listed one by one, so that all else in the folder is reviewed like any other work. */
export function recordPaths(folder: string): string[] {
  // A host that is killed while it replaces a file leaves its draft behind.
  const drafts = FILES.map((name) => `${name}.????????.tmp`);
  const lasting = SUBFOLDERS.map((name) => `${name}/**/*.sprint.md`);
  return [...FILES, ...drafts, ...lasting].map((name) => `${folder}/${name}`);
}

/** `ops/`, unless something of the user's is in the way there: that is the `obstacle`. */
export function chooseFolder(root: string): { folder: string; obstacle: string | null } {
  const obstacle = obstacleIn(root, USUAL_FOLDER);
  if (obstacle === null) return { folder: USUAL_FOLDER, obstacle };
  const second = obstacleIn(root, SPARE_FOLDER);
  if (second === null) return { folder: SPARE_FOLDER, obstacle };
  throw new UsageError(
    `Triforge would overwrite ${obstacle} or ${second}, which are yours. Move one of them away.`,
  );
}

export function marked(name: string, text: string): string {
  return `${name.endsWith('.md') ? `<!-- ${MARK} -->` : `# ${MARK}`}\n${text.trim()}\n`;
}

/** The text of a file, less its mark. Null when there is none. */
export function readRecord(root: string, path: string): string | null {
  if (!existsSync(join(root, path)) || !repo.statsAt(root, path)?.isFile()) return null;
  const text = userInput.readTextFile(join(root, path));
  return (isMarked(text) ? text.slice(text.indexOf('\n') + 1) : text).trim();
}

function obstacleIn(root: string, folder: string): string | null {
  const folders = [folder, ...SUBFOLDERS.map((name) => `${folder}/${name}`)];
  const noFolder = folders.find((path) => repo.statsAt(root, path)?.isDirectory() === false);
  return noFolder ?? FILES.map((name) => `${folder}/${name}`).find((path) => isUsers(root, path)) ?? null;
}

function isUsers(root: string, path: string): boolean {
  const stats = repo.statsAt(root, path);
  if (stats === null || (stats.isFile() && path.endsWith(SENTINEL))) return false;
  return !stats.isFile() || !isMarked(userInput.readTextFile(join(root, path)));
}

function isMarked(text: string): boolean {
  return text.split('\n', 1)[0]?.includes(MARK) ?? false;
}
