import { prose, repo, type unstable } from 'enbanc';
import { stamped } from './ops/documents.ts';
import { marked } from './ops/folder.ts';
import { CHECKPOINT } from './ops/keeping.ts';
import { settingsSchema } from './settings.ts';

/** Sees to what no step can: an agent that compacts its context in the middle of a turn. */
export async function attend(venue: unstable.ServiceHost): Promise<unstable.Service> {
  const report = (error: unknown): void => venue.warn(prose.errorMessage(error));
  const unsubscribe = venue.subscribe((events) => {
    for (const event of events) {
      if (event.type === 'turn.compacted') rewriteCheckpoint(venue, event.role).catch(report);
    }
  });
  return { close: unsubscribe };
}

async function rewriteCheckpoint({ state }: unstable.ServiceHost, role: string): Promise<void> {
  const checkpoint = state.memos.get(CHECKPOINT);
  if (typeof checkpoint !== 'string') return;
  const { repository, recordPaths, settings } = state.plan;
  const path = `${settingsSchema.parse(settings).folder}/STATE.md`;
  const text = stamped(checkpoint, new Date(), `as ${role} compacted its context`);
  await repo.writeRecordFiles(repository.root, recordPaths, { [path]: marked(path, text) });
}
