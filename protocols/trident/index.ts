import { defineProtocol, type Ending, type Run } from 'enbanc';
import { apply } from './apply.ts';
import { design } from './design.ts';
import { optionsSchema, prepare, settingsSchema, whyNotResume } from './setup.ts';
import { RECORDS } from './task/folder.ts';
import { archiveVerb } from './verbs/archive.ts';
import { applyVerb, designVerb } from './verbs/start.ts';
import { statusVerb } from './verbs/status.ts';

export default defineProtocol({
  api: 1,
  name: 'trident',
  summary: 'design, then code, each before a critic and an arbiter',
  options: optionsSchema,
  roles: {
    generator: { can: 'write', remembers: true },
    discriminator: { can: 'run', judges: true, remembers: true },
    arbiter: { can: 'run', judges: true },
  },
  files: [RECORDS],
  choosesSkills: true,
  scale: 10,
  board: 'iterations',
  prepare,
  play,
  verbs: {
    new: designVerb('new', 'design a change until its reviewers agree, and write no code'),
    apply: applyVerb,
    auto: designVerb('auto', 'design a change and then implement it, without stopping'),
    status: statusVerb,
    archive: archiveVerb,
  },
  unstable: { whyNotResume, demoTable: {} },
});

/**
 * Design, then apply. `new` and `apply` each play one phase, and `auto` plays both. The phases update `task` in
 * place, and only from the results of steps, so a replay rebuilds it exactly.
 */
async function play(run: Run): Promise<Ending> {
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
