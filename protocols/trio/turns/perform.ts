import type { TurnOptions } from 'enbanc';
import type { LogEntry } from '../mailbox/log.ts';
import type { Sitting } from '../sitting.ts';
import { custodyOf } from './custody.ts';
import { makeRequestedCommits, type SliceCommit } from './requested-commits.ts';

export interface Duty extends TurnOptions {
  /** The mailbox files that it may write. */
  owns: string[];
  /** It changes product files, so its result may ask for commits. */
  commits?: boolean;
}

export interface Performed {
  reply: string;
  logged: LogEntry[];
  /** Those that the supervisor made for it. */
  commits: SliceCommit[];
}

/** A turn that is no review, held to its own mailbox files. */
export async function perform(
  sitting: Sitting,
  role: string,
  { owns, commits, ...job }: Duty,
): Promise<Performed> {
  const name = [role, job.job, job.name].filter(Boolean).join('-');
  const custody = custodyOf(sitting, { name, role, owns });
  const treeMemo = `tree/${sitting.iteration.number}/${name}`;
  const reply = await sitting.iteration.work(role, {
    ...job,
    env: environment(sitting, job.env),
    async prepare(world) {
      custody.prepare(world);
      if (commits && !world.recall(treeMemo)) world.keep(treeMemo, await world.currentTree());
      await job.prepare?.(world);
    },
  });
  const logged = await custody.settle();
  return {
    reply,
    logged,
    commits: commits ? await makeRequestedCommits(sitting, name, reply, treeMemo) : [],
  };
}

/** What a script needs in order to play a role without reading its brief. */
export function environment(
  { mailbox, number }: Sitting,
  own: Record<string, string> = {},
): Record<string, string> {
  return { TRIO_MAILBOX: mailbox.folder, TRIO_ITERATION: String(number), ...own };
}
