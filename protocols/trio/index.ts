import type { Project, Protocol, Setup } from 'enbanc';
import { attend } from './attendant.ts';
import { play } from './loop.ts';
import { whyNotResume } from './mailbox/last-run.ts';
import { prepareRun } from './settings.ts';

export const trio: Protocol = {
  name: 'trio',
  flags: ['mailbox', 'once', 'openLoop', 'lockstep', 'pollSeconds'],
  findsOwnTask: true,
  configure,
  play,
  startService: attend,
  whyNotResume,
  demoSettings: {},
};

const SEATS: Part[] = [
  { role: 'scout', kind: 'scout', part: 'adviser', stage: 'scout', access: 'read', inCheckout: true },
  { role: 'lead', kind: 'lead', part: 'author', stage: 'lead', access: 'write' },
  { role: 'builder', kind: 'builder', part: 'author', stage: 'builder', access: 'write' },
  { role: 'repair', kind: 'repair', part: 'author', stage: 'repair', access: 'write' },
  { role: 'evaluator', kind: 'evaluator', part: 'reviewer', stage: 'evaluator', access: 'write' },
];

function configure(input: Project): Setup {
  const { settings, ...setup } = prepareRun(input);
  const { mailbox, mode } = settings;
  const stages = mode === 'lockstep' ? ['scout', 'lead', 'builder', 'repair'] : ['lead'];
  return {
    ...setup,
    settings,
    seats: SEATS.filter(({ stage }) => stage === 'evaluator' || stages.includes(stage)),
    pipeline: [...stages, 'checks', 'evaluator', 'gate'],
    criteria: [],
    board: 'own',
    commits: `Each slice is committed on the current branch, and ${mailbox}/ once the work ships.`,
    notices: [`The mailbox is ${mailbox}/, in ${mode} mode.`],
    warnings: input.flags.rubric ? ['--rubric has no effect: Trio grades against GOAL.md.'] : [],
  };
}

export default trio;
