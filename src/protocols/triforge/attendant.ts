import { existsSync } from 'node:fs';
import { errorMessage } from '../../engine/usage-error.ts';
import type { Attendant, Venue } from '../../engine/venue.ts';
import type { SideWorktree } from '../../engine/vocabulary.ts';
import { keepFiles } from '../../workspace/integration/branches.ts';
import { writeRecordFiles } from '../../workspace/record-files.ts';
import { stamped } from './ops/documents.ts';
import { marked } from './ops/folder.ts';
import { CHECKPOINT } from './ops/keeping.ts';
import { settingsSchema } from './settings.ts';

/** Sees to what no step can: an agent that compacts its context in the middle of a turn, and a stop. */
export async function attend(venue: Venue): Promise<Attendant> {
  const report = (error: unknown): void => venue.warn(errorMessage(error));
  const unsubscribe = venue.subscribe((events) => {
    for (const event of events) {
      if (event.type === 'turn.compacted') rewriteCheckpoint(venue, event.role).catch(report);
    }
  });
  return {
    async close() {
      unsubscribe();
      if (venue.state.outcome === 'stopped') await keepStoppedWork(venue).catch(report);
    },
  };
}

async function rewriteCheckpoint({ state }: Venue, role: string): Promise<void> {
  const checkpoint = state.memos.get(CHECKPOINT);
  if (typeof checkpoint !== 'string') return;
  const { repository, recordPaths, settings } = state.plan;
  const path = `${settingsSchema.parse(settings).folder}/STATE.md`;
  const text = stamped(checkpoint, new Date(), `as ${role} compacted its context`);
  await writeRecordFiles(repository.root, recordPaths, { [path]: marked(path, text) });
}

/** The worktrees stay for a resume. A ref keeps their work all the same, and the operator is told of it. */
async function keepStoppedWork({ state, warn }: Venue): Promise<void> {
  const { id, steps } = state;
  const opened = [...steps].flatMap(([key, { result }]) =>
    /\/lease\/.+\/\d+-open$/.test(key) ? (result as SideWorktree) : [],
  );
  for (const { name, root, startCommit } of opened.filter(({ root }) => existsSync(root))) {
    const ref = await keepFiles(root, startCommit, `refs/enbanc/${id}/worktree-${name}-stopped`);
    if (ref) warn(`Unfinished work is in ${root}. See it with: git diff ${startCommit.slice(0, 12)} ${ref}`);
  }
  if (opened.length > 0)
    warn(`List all that the builders wrote with: git for-each-ref 'refs/enbanc/${id}/worktree-*'`);
}
