import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { counted } from '../../base/quantities.ts';
import { unfinishedTask } from '../../engine/controls/tasks.ts';
import { currentIteration } from '../../engine/state/queries.ts';
import type { RunState } from '../../engine/state/state.ts';
import { worktreeOfTask } from '../../engine/state/tasks.ts';
import { findRepository } from '../../workspace/git/repository.ts';
import { countLines } from '../../workspace/snapshots/trees.ts';

/** Reads `FILE:LINE` as it was typed, from this folder or from the root, and checks that the run's work has that place. */
export async function readPlace(
  typed: string,
  state: RunState,
  task?: string,
): Promise<{ file: string; line: number }> {
  const [, path, digits] = /^(.+?):(0*[1-9]\d{0,8})(?:[-:]\d+)?:?$/s.exec(typed.trim()) ?? [];
  if (!path) throw new UsageError(`"${typed}" names no line. Write FILE:LINE, such as src/client.ts:12.`);
  const line = Number(digits);
  const ofTask = state.plan.tasks && unfinishedTask(state, task);
  const root = (ofTask && worktreeOfTask(state, ofTask)?.root) || state.plan.repository.root;
  const here = await findRepository(process.cwd());
  const readings = isAbsolute(path)
    ? [relative(root, path), relative(here?.root ?? root, path)]
    : [join(here?.subfolder ?? '', path), join(path)];
  const { files = [], isExisting } = ofTask?.submissions.at(-1) ?? currentIteration(state)?.candidate ?? {};

  for (const file of readings.filter((reading) => !reading.startsWith('../'))) {
    const changed = files.find((each) => each.path === file);
    // Neither of these need be on the disk.
    if (changed && (isExisting || changed.status === 'deleted')) return { file, line };
    if (!statSync(join(root, file), { throwIfNoEntry: false })?.isFile()) continue;
    const lines = countLines(readFileSync(join(root, file)));
    if (line <= Math.max(1, lines)) return { file, line };
    throw new UsageError(
      `${file} has ${counted(lines, 'line')}, so there is no line ${line}. Check the number.`,
    );
  }
  throw new UsageError(`The work of ${state.id} has no file ${path}. Check the path.`);
}
