import type { TurnOptions, Worktree, z } from 'enbanc';
import { buildBrief } from '../briefs.ts';
import { buildSchema } from '../replies.ts';
import { BUILDER_VARIABLES } from '../rules/environment.ts';
import { isDeterministic, recurringError } from '../rules/lease.ts';
import { amend, builderRole, move, nextKey, type Tenure } from './tenure.ts';
import { inspect, look, watch } from './watching.ts';

/** One turn of the builder. Returns the snapshot to review, or null when the lease has gone another way. */
export async function dispatch(tenure: Tenure, worktree: Worktree): Promise<string | null> {
  const { run } = tenure.sprint;
  const { reply, failure } = await tenure.iteration.attempt(builderRole(tenure), buildJob(tenure, worktree));

  const { builder, authors, risk, offence } = await run.step(nextKey(tenure, 'look'), (world) =>
    inspect(tenure, worktree, world),
  );
  amend(tenure, { builder, risk });
  tenure.authors = authors;
  tenure.errors.push(...(reply?.errors ?? []));

  const halted = offence ?? (failure?.kind === 'halted' ? failure.message : null);
  const recurring = recurringError(tenure.errors);
  if (halted) await move(tenure, 'escalate', `halted: ${halted}`);
  else if (failure) await move(tenure, isDeterministic(failure) ? 'fail' : 'orphan', failure.message);
  else if (recurring) await move(tenure, 'orphan', `the same error three times: ${recurring}`);
  else {
    const commit = await run.collect(nextKey(tenure, 'commit'), worktree);
    await move(tenure, 'collect');
    if (commit) return commit;
    await move(tenure, 'escalate', 'its builder changed no file');
  }
  return null;
}

function buildJob(tenure: Tenure, worktree: Worktree): TurnOptions<z.infer<typeof buildSchema>> {
  const { sprint, lease, lastReview } = tenure;
  return {
    job: 'build',
    name: `${worktree.name}.${lease.cycle + 1}`,
    brief: buildBrief(sprint, lease, lastReview),
    schema: buildSchema,
    worktree,
    env: { ENBANC_TASK: lease.task.id },
    inherits: [...BUILDER_VARIABLES, ...sprint.settings.builderEnv],
    // Another may have taken the seat. What is there already is not that one's work.
    async prepare(world) {
      await look(tenure, worktree, world).catch(() => null);
    },
    halt: (world) => watch(tenure, worktree, world),
  };
}
