import { defineProtocol, type Ending, type RoleSpec, type Run } from 'enbanc';
import { enter, findStart } from './entry.ts';
import { lockstep, STAGES } from './lockstep/loop.ts';
import { whyNotResume } from './mailbox/last-run.ts';
import { OPEN_STAGES, openLoop } from './open-loop/loop.ts';
import { startService } from './service.ts';
import { optionsSchema, prepareRun } from './settings.ts';
import { checkVerb } from './verbs/check.ts';
import { driftVerb } from './verbs/drift.ts';
import { initVerb } from './verbs/init.ts';
import { statusVerb } from './verbs/status.ts';
import { watchVerb } from './verbs/watch.ts';

const LEAD: RoleSpec = { can: 'write' };
const LOCKSTEP_ROLES: Record<string, RoleSpec> = {
  scout: { can: 'read', inCheckout: true },
  lead: LEAD,
  builder: { can: 'write' },
  repair: { can: 'write' },
};

export default defineProtocol({
  api: 1,
  name: 'trio',
  summary: 'plan, build and evaluate in committed slices, toward a goal',
  options: optionsSchema,
  findsOwnTask: true,
  // A slice is committed before it is judged.
  checkpoints: true,
  board: 'own',
  prepare(project) {
    const setup = prepareRun(project);
    const { mailbox, mode } = setup.settings;
    const workers = mode === 'lockstep' ? LOCKSTEP_ROLES : { lead: LEAD };
    return {
      ...setup,
      roles: { ...workers, evaluator: { can: 'write', judges: true } },
      pipeline: mode === 'lockstep' ? STAGES.full : OPEN_STAGES,
      commits: `Each slice is committed on the current branch, and ${mailbox}/ once the work ships.`,
      notices: [`The mailbox is ${mailbox}/, in ${mode} mode.`],
    };
  },
  play,
  verbs: { init: initVerb, status: statusVerb, check: checkVerb, drift: driftVerb, watch: watchVerb },
  unstable: { startService, whyNotResume, demoTable: {} },
});

async function play(run: Run): Promise<Ending> {
  const loop = await enter(run);
  const start = await findStart(loop);
  if (start === null || 'passed' in start) return start;
  return loop.settings.mode === 'lockstep' ? lockstep(loop, start) : openLoop(loop, start);
}
