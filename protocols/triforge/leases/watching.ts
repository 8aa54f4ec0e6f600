import { setTimeout as sleep } from 'node:timers/promises';
import { type Player, prose, type Worktree, type World } from 'enbanc';
import { contentId } from '../git/differences.ts';
import { relink } from '../git/integrity.ts';
import { isAmong } from '../rules/pairing.ts';
import { type Look, NO_RISK, observe, type Risk, scoreOf, whyHalt } from '../rules/risk.ts';
import { amend, builderRole, type Tenure } from './tenure.ts';

const LOOK_EVERY_MS = 2000;

/** What has been done in a worktree, and by whom. */
interface Traces {
  risk: Risk;
  authors: Player[];
}

export interface Inspection {
  builder: Player;
  authors: Player[];
  risk: number;
  /** Why the builder may not go on. */
  offence: string | null;
}

/** Looks at the worktree for as long as a turn lasts, and returns the cause for which it must be halted. */
export async function watch(tenure: Tenure, worktree: Worktree, world: World): Promise<string | null> {
  for (;;) {
    await sleep(LOOK_EVERY_MS, null, { signal: world.signal });
    // The builder's own use of git may be in the way, and the next look will do.
    const traces = await look(tenure, worktree, world).catch(() => null);
    if (traces === null || world.signal.aborted) continue;
    amend(tenure, { risk: scoreOf(traces.risk) });
    const cause = whyHalt(traces.risk);
    if (cause) return cause;
  }
}

/** What a turn has left behind, and who took it in the end. */
export async function inspect(tenure: Tenure, worktree: Worktree, world: World): Promise<Inspection> {
  const role = builderRole(tenure);
  const wasUnlinked = await relink(world.root, worktree.root);
  const { risk, authors } = await look(tenure, worktree, world);
  const records = risk.last.map(([path]) => path).filter(tenure.sprint.isRecord);
  if (records.length > 0) {
    world.warn(`${role} wrote ${prose.listed(records)}, which only the supervisor may. That is left out.`);
  }
  const builder = world.lastPlayer(role);
  const offence = wasUnlinked ? 'its worktree was cut off from the repository' : whyHalt(risk);
  return { builder, authors: including(authors, builder), risk: scoreOf(risk), offence };
}

/** The traces are journalled as they grow, so that not even the death of the host wipes them. */
export async function look(tenure: Tenure, worktree: Worktree, world: World): Promise<Traces> {
  const { sprint, lease } = tenure;
  const { name, root } = worktree;
  const player = world.lastPlayer(builderRole(tenure));
  const seen: Look = [];
  for (const path of await world.changedIn(worktree)) {
    if (!sprint.generated.includes(path)) seen.push([path, await contentId(root, path)]);
  }
  const before = world.recall<Traces>(`traces/${name}`) ?? { risk: NO_RISK, authors: [] };
  if (JSON.stringify(seen) === JSON.stringify(before.risk.last)) return before;
  const traces = {
    risk: observe(before.risk, seen, lease.task.files),
    authors: including(before.authors, player),
  };
  world.keep(`traces/${name}`, traces);
  return traces;
}

function including(players: Player[], player: Player): Player[] {
  return isAmong(players, player) ? players : [...players, player];
}
