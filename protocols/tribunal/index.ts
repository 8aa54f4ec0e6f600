import { defineProtocol, type RoleSpec } from 'enbanc';
import { gateVerb } from './gate-verb.ts';
import { JUDGE_TYPES, type Judge, roleOptionsSchema } from './jury.ts';
import { play } from './loop.ts';
import { recorder } from './records/recorder.ts';
import type { Rubric } from './rubric.ts';
import { loadSettings, optionsSchema } from './settings.ts';

export default defineProtocol({
  api: 1,
  name: 'tribunal',
  summary: 'one author, a jury that scores, and a meta-judge',
  options: optionsSchema,
  roleOptions: roleOptionsSchema,
  pipeline: ['actor', 'checks', 'jury', 'meta', 'gate'],
  prepare(project) {
    const { settings, jury, names, warnings } = loadSettings(project);
    return {
      roles: { actor: { can: 'write' }, ...Object.fromEntries(jury.map(juryRole)), meta: { can: 'read' } },
      criteria: settings.rubric.criteria.map(({ name, min_pass }) => ({ name, floor: min_pass })),
      maxRounds: settings.rubric.max_iterations,
      jury: {
        option: 'judge_types',
        members: names,
        roles: jury.map(({ role }) => role),
        kinds: [...JUDGE_TYPES],
      },
      scoring: scoringLine(settings.rubric),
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

function scoringLine({ id, score_threshold, aggregation_method, gate_policy }: Rubric): string {
  return `rubric "${id}": threshold ${score_threshold} (${aggregation_method}), gate policy ${gate_policy}`;
}
