import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../../engine/plan.ts';
import type { RunState, Turn } from '../../engine/state/state.ts';
import { openRunStore } from '../../runs/checkout.ts';
import type { RunRecords } from '../../runs/records.ts';
import { changesSincePass } from '../../runs/stale-pass.ts';
import { writePatch } from '../../workspace/snapshots/changes.ts';
import { readTreeFile } from '../../workspace/snapshots/trees.ts';
import { turnText } from '../panes.ts';

/** Some 500,000 lines. */
const LONGEST_PATCH_BYTES = 32 * 1024 * 1024;
const LONGEST_TURN_FILE_BYTES = 16 * 1024 * 1024;

export type TurnPart = 'brief' | 'result' | 'output';

/** What a screen reads of a run beside its journal: the turns' files, and the snapshots in git. */
export class Archive {
  readonly records: RunRecords;
  readonly #plan: Plan;

  constructor(records: RunRecords, { plan }: RunState) {
    this.records = records;
    this.#plan = plan;
  }

  async diff(fromTree: string, toTree: string): Promise<string> {
    const { git } = await openRunStore(this.records, this.#plan);
    return writePatch(git, fromTree, toTree, { maxBytes: LONGEST_PATCH_BYTES });
  }

  async file(tree: string, path: string): Promise<string | null> {
    const { git } = await openRunStore(this.records, this.#plan);
    return (await readTreeFile(git, tree, path))?.toString() ?? null;
  }

  pathOf(turn: Turn, part: Exclude<TurnPart, 'output'>): string {
    return join(this.records.turn(turn), part === 'brief' ? 'brief.md' : 'result');
  }

  /** Null when the turn left none. An agent can put anything in its result's place, such as a pipe. */
  turnPart(turn: Turn, part: TurnPart): string | null {
    if (part === 'output') return turnText(this.records, turn);
    const path = this.pathOf(turn, part);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return null;
    return stats.size > LONGEST_TURN_FILE_BYTES
      ? `Too long to show here: ${path}`
      : readFileSync(path, 'utf8');
  }

  changesSincePass(state: RunState): Promise<string[]> {
    return changesSincePass(this.records, state);
  }
}
