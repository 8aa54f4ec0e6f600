import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import type { WorkJob } from '../../../engine/job.ts';
import { listed } from '../../../engine/quantities.ts';
import type { SideWorktree } from '../../../engine/vocabulary.ts';
import type { World } from '../../../engine/world.ts';
import { contentId, differingPaths } from '../../../workspace/integration/differences.ts';
import { relink } from '../../../workspace/integration/integrity.ts';
import { boardOf } from '../board.ts';
import { buildBrief } from '../briefs.ts';
import { buildSchema } from '../replies.ts';
import { variablesFor } from '../rules/environment.ts';
import { isDeterministic, recurringError } from '../rules/lease.ts';
import { type Look, NO_RISK, observe, type Risk, scoreOf, whyHalt } from '../rules/risk.ts';
import { amend, move, nextKey, type Tenure } from './tenure.ts';

const LOOK_EVERY_MS = 2000;

/** One turn of the builder. Returns the commit to review, or null when the lease has gone another way. */
export async function dispatch(tenure: Tenure, role: string, worktree: SideWorktree): Promise<string | null> {
  const { sprint, iteration } = tenure;
  const { run } = sprint;
  const { task } = tenure.lease;
  const job: WorkJob<z.infer<typeof buildSchema>> = {
    job: 'build',
    name: `${worktree.name}.${tenure.authors.length + 1}`,
    brief: buildBrief(sprint, tenure.lease, tenure.lastReview),
    schema: buildSchema,
    worktree,
    env: { ENBANC_TASK: task.id },
    // A fallback may have taken the seat, and needs its own keys.
    prepare({ seat }) {
      job.inherits = [...variablesFor(seat(role).agent), ...sprint.settings.builderEnv];
    },
    halt: (world) => watch(tenure, worktree, world),
  };
  const { reply, failure } = await iteration.attempt(role, job);

  const { builder, risk, offence } = await run.step(nextKey(tenure, 'look'), (world) =>
    inspect(tenure, role, worktree, world),
  );
  amend(tenure, { builder, risk });
  tenure.authors.push(builder);
  tenure.errors.push(...(reply?.errors ?? []));

  const halted = offence ?? (failure?.kind === 'halted' ? failure.message : null);
  const recurring = recurringError(tenure.errors);
  if (halted) await move(tenure, 'escalate', `halted: ${halted}`);
  else if (failure) await move(tenure, isDeterministic(failure) ? 'fail' : 'orphan', failure.message);
  else if (recurring) await move(tenure, 'orphan', `the same error three times: ${recurring}`);
  else {
    const commit = await run.collect(nextKey(tenure, 'commit'), worktree, `${task.id}: ${task.title}`);
    await move(tenure, 'collect');
    if (commit) return commit;
    await move(tenure, 'escalate', 'its builder changed no file');
  }
  return null;
}

async function watch(tenure: Tenure, worktree: SideWorktree, world: World): Promise<string | null> {
  for (;;) {
    await sleep(LOOK_EVERY_MS, null, { signal: world.signal });
    // The builder's own use of git may be in the way, and the next look will do.
    const risk = await look(tenure, worktree, world).catch(() => null);
    if (risk === null || world.signal.aborted) continue;
    amend(tenure, { risk: scoreOf(risk) });
    tenure.sprint.run.show(boardOf(tenure.sprint));
    const cause = whyHalt(risk);
    if (cause) return cause;
  }
}

/** What the turn has left behind, and who took it in the end. */
async function inspect(tenure: Tenure, role: string, worktree: SideWorktree, world: World) {
  const wasUnlinked = await relink(world.root, worktree.root);
  const risk = await look(tenure, worktree, world);
  const records = risk.last.map(([path]) => path).filter(tenure.sprint.isRecord);
  if (records.length > 0)
    world.warn(`${role} wrote ${listed(records)}, which only the supervisor may. That is left out.`);
  const { agent, model } = world.seat(role);
  const offence = wasUnlinked ? 'its worktree was cut off from the repository' : whyHalt(risk);
  return { builder: { agent, model }, risk: scoreOf(risk), offence };
}

/** The score is journalled as it grows, so that not even the death of the host lets it decay. */
async function look(
  { sprint, lease }: Tenure,
  { name, root, startCommit }: SideWorktree,
  world: World,
): Promise<Risk> {
  const seen: Look = [];
  for (const path of await differingPaths(root, startCommit)) {
    if (!sprint.generated.includes(path)) seen.push([path, await contentId(root, path)]);
  }
  const before = world.recall<Risk>(`risk/${name}`) ?? NO_RISK;
  if (JSON.stringify(seen) === JSON.stringify(before.last)) return before;
  const risk = observe(before, seen, lease.task.files);
  world.keep(`risk/${name}`, risk);
  return risk;
}
