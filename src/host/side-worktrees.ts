import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../engine/plan.ts';
import type { WorktreesPort } from '../engine/ports.ts';
import type { SideWorktree } from '../engine/vocabulary.ts';
import { Git } from '../workspace/git.ts';
import { Queue } from '../workspace/queue.ts';
import { findCommit } from '../workspace/worktree/commits.ts';
import { createWorktree } from '../workspace/worktree/create.ts';
import { removeWorktree } from '../workspace/worktree/linked.ts';
import { commitResult } from '../workspace/worktree/result.ts';
import type { RunRecords } from './records.ts';
import { worktreeDependencies } from './shell.ts';

const LEFT_OVER = 'Keep the work that was left in a worktree';

/** The worktrees in which a run's builders work side by side. Git's list of them takes one writer at a time. */
export class SideWorktrees implements WorktreesPort {
  readonly #records: RunRecords;
  readonly #plan: Plan;
  readonly #git: Git;
  readonly #queue = new Queue();

  constructor(records: RunRecords, plan: Plan) {
    this.#records = records;
    this.#plan = plan;
    this.#git = new Git(plan.repository.root);
  }

  open(name: string, signal: AbortSignal): Promise<SideWorktree> {
    return this.#queue.run(async () => {
      const { repository } = this.#plan;
      mkdirSync(this.#records.sideWorktrees, { recursive: true, mode: 0o700 });
      const root = join(realpathSync(this.#records.sideWorktrees), name);
      const branch = `enbanc/${this.#records.id}--${name}`;
      await this.#clearAway(name, root, branch);

      const dependencies = worktreeDependencies(this.#records, this.#plan, signal);
      const { startCommit } = await createWorktree({
        root: repository.root,
        path: root,
        branch,
        dependencies,
      });
      const folder = join(root, repository.subfolder);
      mkdirSync(folder, { recursive: true });
      return { name, root, folder, branch, startCommit };
    });
  }

  collect({ root, branch, startCommit }: SideWorktree, message: string): Promise<string | null> {
    return commitResult({ path: root, worktree: { branch, startCommit }, message });
  }

  close(worktree: SideWorktree): Promise<string | null> {
    return this.#queue.run(async () => {
      const { name, root, branch } = worktree;
      const ref = this.#keptRef(name);
      // The ref is written first, so with it there, an earlier try may have removed half of the files.
      if ((await findCommit(this.#git, ref)) === null) {
        const work = existsSync(root) ? await this.collect(worktree, LEFT_OVER) : null;
        const tip = work ?? (await findCommit(this.#git, `refs/heads/${branch}`)) ?? worktree.startCommit;
        await this.#git.text(['update-ref', ref, tip]);
      }
      await this.#remove(root, branch);
      return (await findCommit(this.#git, ref)) === worktree.startCommit ? null : ref;
    });
  }

  /** An earlier try was cut off, or its step was taken back. Whatever it holds is kept. */
  async #clearAway(name: string, root: string, branch: string): Promise<void> {
    const closed = await findCommit(this.#git, this.#keptRef(name));
    const tip = await findCommit(this.#git, `refs/heads/${branch}`);
    const worktree = { name, root, folder: root, branch, startCommit: tip ?? '' };
    const left = tip && ((await this.collect(worktree, LEFT_OVER).catch(() => null)) ?? tip);
    for (const commit of [closed, left]) {
      if (commit)
        await this.#git.text(['update-ref', `${this.#keptRef(name)}-${commit.slice(0, 8)}`, commit]);
    }
    if (closed) await this.#git.text(['update-ref', '-d', this.#keptRef(name)]);
    if (tip || existsSync(root)) await this.#remove(root, branch);
  }

  async #remove(root: string, branch: string): Promise<void> {
    await removeWorktree(this.#git, root);
    await this.#git.text(['update-ref', '-d', `refs/heads/${branch}`]);
  }

  #keptRef(name: string): string {
    return `refs/enbanc/${this.#records.id}/worktree-${name}`;
  }
}
