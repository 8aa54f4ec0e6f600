import { setTimeout as sleep } from 'node:timers/promises';
import { type Player, prose, type Worktree, type World } from 'enbanc';
import { contentId } from '../git/files.ts';
import { relink } from '../git/integrity.ts';
import { isAmong } from '../rules/pairing.ts';
import { type Look, NO_RISK, observe, type Risk, scoreOf, whyHalt } from '../rules/risk.ts';
import { seatName, type TaskState, updateLease } from './task-state.ts';

const LOOK_EVERY_MS = 2000;

/** What has been done in a worktree, and by whom. */
interface History {
  risk: Risk;
  authors: Player[];
}

interface Inspection {
  builder: Player;
  authors: Player[];
  risk: number;
  /** Why the builder may not go on. */
  offence: string | null;
}

/** Polls the worktree for as long as a turn lasts. Returns once there is a reason to halt the builder. */
export async function watchRisk(state: TaskState, worktree: Worktree, world: World): Promise<string | null> {
  for (;;) {
    await sleep(LOOK_EVERY_MS, null, { signal: world.signal });
    // This can fail while the builder is using git. The next poll sees the same files.
    const history = await recordChanges(state, worktree, world).catch(() => null);
    if (history === null || world.signal.aborted) continue;
    updateLease(state, { risk: scoreOf(history.risk) });
    const cause = whyHalt(history.risk);
    if (cause) return cause;
  }
}

/** What a turn has left behind, and who took it in the end. */
export async function inspectWorktree(
  state: TaskState,
  worktree: Worktree,
  world: World,
): Promise<Inspection> {
  const seat = seatName(state);
  const wasUnlinked = await relink(world.checkout, worktree.root);
  const { risk, authors } = await recordChanges(state, worktree, world);
  const records = risk.last.map(([path]) => path).filter(state.sprint.isRecord);
  if (records.length > 0) {
    world.warn(`${seat} wrote ${prose.listed(records)}, which only the supervisor may. That is left out.`);
  }
  const builder = world.lastPlayer(seat);
  const offence = wasUnlinked ? 'its worktree was cut off from the repository' : whyHalt(risk);
  return { builder, authors: including(authors, builder), risk: scoreOf(risk), offence };
}

/** Adds the latest changes to the worktree's history. That is journalled at once, so it survives a crash of the host. */
export async function recordChanges(state: TaskState, worktree: Worktree, world: World): Promise<History> {
  const { sprint, lease } = state;
  const player = world.lastPlayer(seatName(state));
  const seen: Look = [];
  for (const path of await world.changedIn(worktree)) {
    if (!sprint.generated.includes(path)) seen.push([path, await contentId(worktree.root, path)]);
  }

  const memo = `traces/${worktree.name}`;
  const before = world.recall<History>(memo) ?? { risk: NO_RISK, authors: [] };
  if (JSON.stringify(seen) === JSON.stringify(before.risk.last)) return before;
  const history = {
    risk: observe(before.risk, seen, lease.task.files),
    authors: including(before.authors, player),
  };
  world.keep(memo, history);
  return history;
}

function including(players: Player[], player: Player): Player[] {
  return isAmong(players, player) ? players : [...players, player];
}
