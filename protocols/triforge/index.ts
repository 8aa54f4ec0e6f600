import { defineProtocol, type RoleSpec } from 'enbanc';
import { play } from './loop.ts';
import { recordPaths } from './ops/folder.ts';
import { watchCompactions } from './ops/records.ts';
import { pipelineOf } from './pipeline.ts';
import { loadSettings, optionsSchema } from './settings.ts';

const ROLES: Record<string, RoleSpec> = {
  lead: { can: 'write' },
  analyst: { can: 'read' },
  builder: { can: 'write', stage: 'build', pooled: true },
  documenter: { can: 'write', stage: 'build', pooled: true },
  reviewer: { can: 'run', judges: true, stage: 'review', pooled: true },
  tester: { can: 'write' },
};
const NOT_IN_QUICK = ['analyst', 'tester'];

export default defineProtocol({
  api: 1,
  name: 'triforge',
  summary: 'a sprint of parallel builders who review each other',
  options: optionsSchema,
  board: 'own',
  // Each task is committed on the integration branch before the sprint's gate.
  checkpoints: true,
  prepare(project) {
    const { settings, roleDefaults, warnings } = loadSettings(project);
    const roles = Object.entries(ROLES).filter(([name]) => !settings.quick || !NOT_IN_QUICK.includes(name));
    return {
      roles: Object.fromEntries(roles.map(([name, role]) => [name, { ...role, cast: roleDefaults[name] }])),
      pipeline: pipelineOf('first', settings),
      maxRounds: project.maxIterations ?? project.options.max_iterations,
      files: recordPaths(settings.folder),
      commits: settings.promotes
        ? 'The checkout moves to an integration branch, which gets a commit for each task. Once the work passes, the default branch gets them.'
        : 'The run’s branch gets a commit for each task. Nothing is promoted.',
      settings,
      warnings,
    };
  },
  play,
  unstable: {
    startService: watchCompactions,
    demoTable: {
      lanes: ['architecture', 'logic'],
      roles: {
        builder: { agent: ['scripted:red', 'scripted:blue'] },
        reviewer: { agent: 'scripted', model: 'green' },
      },
    },
  },
});
