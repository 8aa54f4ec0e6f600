import type { Outcome, Run } from 'enbanc';
import { apply } from './apply.ts';
import { design } from './design.ts';
import { settingsSchema } from './settings.ts';

/** Design, then apply. Each ends in a hard stop, and `auto` removes only the one between them. */
export async function play(run: Run): Promise<Outcome> {
  const proceeding = { ...settingsSchema.parse(run.settings), run };
  const { verb, task } = proceeding;
  let outcome: Outcome = 'accepted';

  if (verb === 'new' || task.design.status === 'iterating') outcome = await design(proceeding);
  if (verb === 'new') return outcome;

  for (;;) {
    const applied = await apply(proceeding);
    if (applied === 'overridden') return applied;
    if (applied === 'accepted') return outcome;
    if (applied === 'return-to-design') {
      outcome = await design(proceeding);
      // No code has been accepted, and it is for the operator to start the next phase.
      if (verb === 'apply') return 'stopped';
    }
  }
}
