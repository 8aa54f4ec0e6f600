import type { Ending, Run } from 'enbanc';
import { apply } from './apply.ts';
import { design } from './design.ts';
import { settingsSchema } from './settings.ts';

/**
 * Design, then apply. `new` and `apply` each play one phase, and `auto` plays both. The phases update `task` in
 * place, and only from the results of steps, so a replay rebuilds it exactly.
 */
export async function play(run: Run): Promise<Ending> {
  const settings = settingsSchema.parse(run.settings);
  const { verb, task } = settings;
  if (verb === 'new') return design(run, settings);
  if (task.design.status === 'iterating') await design(run, settings);

  for (;;) {
    const applied = await apply(run, settings);
    if (applied === 'restart-apply') continue;
    if (applied !== 'return-to-design') return applied;
    await design(run, settings);
    // No code has passed, and the operator starts the next phase.
    if (verb === 'apply') return 'stopped';
  }
}
