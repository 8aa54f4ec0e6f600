import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listed } from '../../base/quantities.ts';
import { Queue } from '../../base/queue.ts';
import { recoveryCommand } from '../../engine/recovery.ts';
import {
  BACKUP_LIMITS,
  type Backup,
  backUpIgnored,
  readBackup,
  writeBackup,
} from '../../workspace/ignored/backup.ts';
import { findLosses, rescue } from '../../workspace/ignored/losses.ts';
import type { Grounds } from './copies.ts';
import { CLOCK_TICK_MS, writtenInTurn } from './undelivered.ts';

const NAME = '_backup';
const MOST_NAMED = 8;

/** Keeps the user's ignored files while a run works in their checkout. Its answers are warnings, the same each time. */
export class RunBackup {
  readonly #grounds: Grounds;
  readonly #folder: string;
  readonly #queue = new Queue();

  constructor(grounds: Grounds) {
    this.#grounds = grounds;
    this.#folder = join(grounds.records.copies, NAME);
  }

  /** The backup goes when the run ends, so a run that is reopened makes another. */
  async take(): Promise<string[]> {
    // A worktree's are copies, and the user's own are where they were.
    if (this.#grounds.state.plan.worktree) return [];
    const { uncovered } = await this.#queue.run(async () => readBackup(this.#folder) ?? this.#make());
    if (uncovered.length === 0) return [];
    const { files, megabytes } = BACKUP_LIMITS;
    return [
      `Enbanc backs up ${files.toLocaleString('en')} ignored files and ${megabytes} MB, and has no whole copy of ${listed(uncovered, MOST_NAMED)}. With --worktree, authors work away from them.`,
    ];
  }

  /** Puts what is lost in a snapshot, which outlasts the backup. */
  rescue(): Promise<string[]> {
    return this.#queue.run(async () => {
      const { checkout, state } = this.#grounds;
      const backup = readBackup(this.#folder);
      if (!backup) return [];
      const { kept, destroyed } = await findLosses(checkout.root, this.#folder, backup, writtenInTurn(state));
      if (kept.length > 0)
        backup.losses.push({ commit: await rescue(await checkout.store(), this.#folder, kept), paths: kept });
      if (destroyed.length > 0) backup.losses.push({ commit: null, paths: destroyed });
      if (kept.length + destroyed.length > 0) writeBackup(this.#folder, backup);
      return backup.losses.map(warningOf);
    });
  }

  async #make(): Promise<Backup> {
    const { checkout, records } = this.#grounds;
    const [{ files: tracked }, ignored] = [await checkout.lastLook(), await checkout.ignored()];
    const backup = await backUpIgnored({ root: checkout.root, ignored, tracked }, records.amongCopies(NAME));
    // A link changes a file's times, which must not fall into the turn that follows.
    if (backup.files.some(({ isLinked }) => isLinked)) await sleep(2 * CLOCK_TICK_MS);
    return backup;
  }
}

function warningOf({ commit, paths }: Backup['losses'][number]): string {
  const names = listed(paths, MOST_NAMED);
  if (commit === null)
    return `Ignored files of yours that were too large to copy have been written to: ${names}.`;
  // The snapshot has nothing else, so `.` stands for a long list.
  const command = recoveryCommand({ commit }, paths.length > MOST_NAMED ? ['.'] : paths);
  return `Ignored files of yours were removed or overwritten: ${names}. Get them back with: ${command}`;
}
