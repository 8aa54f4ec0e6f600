import type { Project, Protocol, Setup } from 'enbanc';
import { attend } from './attendant.ts';
import { play } from './loop.ts';
import { recordPaths } from './ops/folder.ts';
import { loadSettings } from './settings.ts';

export const triforge: Protocol = {
  name: 'triforge',
  flags: ['quick', 'convergence'],
  configure,
  play,
  startService: attend,
  demoSettings: {
    lanes: ['architecture', 'logic'],
    roles: {
      builder: { agent: ['scripted:red', 'scripted:blue'] },
      reviewer: { agent: 'scripted', model: 'green' },
    },
  },
};

const SEATS: Part[] = [
  { role: 'lead', kind: 'lead', part: 'author', stage: 'lead', access: 'write' },
  { role: 'analyst', kind: 'analyst', part: 'adviser', stage: 'analyst', access: 'read' },
  { role: 'builder', kind: 'builder', part: 'author', stage: 'build', access: 'write', pooled: true },
  { role: 'documenter', kind: 'documenter', part: 'author', stage: 'build', access: 'write', pooled: true },
  { role: 'reviewer', kind: 'reviewer', part: 'reviewer', stage: 'review', access: 'probe', pooled: true },
  { role: 'tester', kind: 'tester', part: 'author', stage: 'tester', access: 'write' },
];
const NOT_IN_QUICK = ['analyst', 'tester'];

function configure(input: Project): Setup {
  const { settings, maxIterations, roleDefaults, warnings } = loadSettings(input);
  const isUsed = (name: string): boolean => !settings.quick || !NOT_IN_QUICK.includes(name);
  return {
    seats: SEATS.filter(({ role }) => isUsed(role)),
    pipeline: ['analyst', 'lead', 'build', 'review', 'tester', 'checks', 'gate'].filter(isUsed),
    criteria: [],
    board: 'own',
    maxIterations,
    recordPaths: recordPaths(settings.folder),
    commits: settings.promotes
      ? 'The checkout moves to an integration branch, which gets a commit for each task. Once the work passes, the default branch gets them.'
      : 'The run’s branch gets a commit for each task. Nothing is promoted.',
    roleDefaults,
    settings,
    warnings,
  };
}

export default triforge;
