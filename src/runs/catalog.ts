import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../base/errors.ts';
import { listed } from '../base/quantities.ts';
import { readJournal } from '../engine/journal/file.ts';
import { fold } from '../engine/state/fold/index.ts';
import type { RunState } from '../engine/state/state.ts';
import { RunRecords, recordsHome } from './records.ts';

const cardSchema = z.object({ createdAt: z.number(), projects: z.array(z.string()) });

/** Lists a run under the projects around these folders. */
export function fileRun(records: RunRecords, folders: string[]): void {
  const card = { createdAt: Date.now(), projects: folders.map(projectOf) };
  writeFileSync(records.card, `${JSON.stringify(card)}\n`);
}

/** Takes back a run that was refused before it began. */
export function discardRun(records: RunRecords): void {
  rmSync(records.folder, { recursive: true, force: true });
}

export function readRun(records: RunRecords): RunState {
  return fold(readJournal(records.journal).events);
}

/** The newest first. With a folder, only the runs of its project. */
export function listRuns(cwd?: string): RunRecords[] {
  const project = cwd === undefined ? null : projectOf(cwd);
  return allRuns()
    .map((records) => ({ records, ...readCard(records) }))
    .filter(({ projects }) => project === null || projects.includes(project))
    .sort((first, second) => second.createdAt - first.createdAt)
    .map(({ records }) => records);
}

/** The run that an id or a unique prefix names, or else the project's latest. */
export function findRun(name: string | undefined, cwd: string): RunRecords {
  if (name === undefined) {
    const [latest] = listRuns(cwd);
    if (latest) return latest;
    throw new UsageError(
      'This project has no run yet. Start one with `enbanc run "your task"`, or see `enbanc list --all`.',
    );
  }
  const matching = allRuns().filter(({ id }) => name !== '' && id.startsWith(name));
  const found = matching.find(({ id }) => id === name) ?? (matching.length === 1 ? matching[0] : undefined);
  if (found) return found;
  if (matching.length === 0) throw new UsageError(`No run is called "${name}". See \`enbanc list --all\`.`);
  throw new UsageError(
    `"${name}" fits several runs: ${listed(
      matching.map(({ id }) => id),
      5,
    )}. Give more of the id.`,
  );
}

function allRuns(): RunRecords[] {
  const folder = join(recordsHome(), 'runs');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => new RunRecords(join(folder, name))).filter(({ journal }) => existsSync(journal));
}

/** A run whose card is unreadable belongs to no project, and is still found by its id. */
function readCard(records: RunRecords): z.infer<typeof cardSchema> {
  try {
    return cardSchema.parse(JSON.parse(readFileSync(records.card, 'utf8')));
  } catch {
    return { createdAt: 0, projects: [] };
  }
}

/** The checkout around a folder, or the folder itself. Asking git would double the time of `status`. */
export function projectOf(cwd: string): string {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return cwd;
}

/** A run that someone started in a folder of this run's, and that would lose its files with it. */
export function otherRunIn(folder: string, run: string): string | null {
  return listRuns(folder).find(({ id }) => id !== run)?.id ?? null;
}
