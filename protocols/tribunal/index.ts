import { defineProtocol, type RoleSpec } from 'enbanc';
import { gateVerb } from './gate-verb.ts';
import { type Judge, roleOptionsSchema } from './jury.ts';
import { play } from './loop.ts';
import { recorder } from './records/recorder.ts';
import { loadSettings, optionsSchema } from './settings.ts';

export default defineProtocol({
  api: 1,
  name: 'tribunal',
  summary: 'one author, a jury that scores, and a meta-judge',
  options: optionsSchema,
  roleOptions: roleOptionsSchema,
  pipeline: ['actor', 'checks', 'jury', 'meta', 'gate'],
  prepare(project) {
    const { settings, jury, warnings } = loadSettings(project);
    return {
      roles: { actor: { can: 'write' }, ...Object.fromEntries(jury.map(juryRole)), meta: { can: 'read' } },
      criteria: settings.rubric.criteria.map(({ name, min_pass }) => ({ name, floor: min_pass })),
      maxRounds: settings.rubric.max_iterations,
      settings,
      warnings,
    };
  },
  play,
  verbs: { gate: gateVerb },
  unstable: { recorder, demoTable: { judge_types: ['standard', 'adversarial', 'security'] } },
});

function juryRole({ role, judgeType }: Judge): [string, RoleSpec] {
  // Only the judge whose job is to break the work needs to run it.
  return [
    role,
    { can: judgeType === 'adversarial' ? 'run' : 'read', judges: true, kind: judgeType, stage: 'jury' },
  ];
}
