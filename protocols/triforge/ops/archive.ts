import type { World } from 'enbanc';
import type { Sprint } from '../sprint.ts';
import { marked, REVIEW_FILES, readRecord, SENTINEL, SPRINT_FILES } from './folder.ts';

/** The sprint's own file in a subfolder, from the folder of the records. */
export function sprintFile({ run, date }: Sprint, subfolder: string): string {
  return `${subfolder}/${date}-${run.id}.sprint.md`;
}

/** Someone may have added to the last sprint's files, so they are copied before this one writes its own. */
export async function setAsideLastSprint(sprint: Sprint, world: World): Promise<void> {
  const { folder } = sprint.settings;
  await archive(sprint, world, [...SPRINT_FILES, ...REVIEW_FILES], 'earlier-');
  await world.writeRecords({
    ...removal(folder, [...REVIEW_FILES, SENTINEL, 'CONTRACTS.md']),
    [`${folder}/.gitignore`]: marked('.gitignore', `/.gitignore\n/leases.toml\n/${SENTINEL}`),
  });
}

export async function archiveReviews(sprint: Sprint, world: World): Promise<void> {
  await archive(sprint, world, REVIEW_FILES, '');
  await world.writeRecords(removal(sprint.settings.folder, REVIEW_FILES));
}

/** Copies those of the files that exist, and returns where to. */
export async function archive(
  sprint: Sprint,
  world: World,
  names: string[],
  prefix: string,
): Promise<string[]> {
  const { run, date, settings } = sprint;
  const copies = names.flatMap((name) => {
    const text = readRecord(world.root, `${settings.folder}/${name}`);
    const path = `${settings.folder}/archive/${date}/${run.id}/${prefix}${name.replace(/\.md$/, '.sprint.md')}`;
    return text === null ? [] : [[path, marked(path, text)] as const];
  });
  await world.writeRecords(Object.fromEntries(copies));
  return copies.map(([path]) => path);
}

function removal(folder: string, names: string[]): Record<string, null> {
  return Object.fromEntries(names.map((name) => [`${folder}/${name}`, null]));
}
