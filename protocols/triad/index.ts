import { type Project, type Protocol, type Seat, type Setup, UsageError, unstable } from 'enbanc';
import { ACTIONS, act } from './actions.ts';
import { reviewDocuments } from './documents.ts';
import { play } from './loop.ts';
import { attend } from './server/attendant.ts';
import { loadSettings, type Settings, TOKEN_FILE, UNTOLD_TASK } from './settings.ts';

export const triad: Protocol = {
  name: 'triad',
  findsOwnTask: true,
  configure,
  play,
  startService: attend,
  act,
  demoSettings: {},
};

const SEATS: Part[] = [
  { role: 'worker', kind: 'worker', part: 'author', stage: 'worker', access: 'write', remembers: true },
  {
    role: 'reviewer',
    kind: 'reviewer',
    part: 'reviewer',
    stage: 'reviewer',
    access: 'write',
    remembers: true,
    inCheckout: true,
  },
];

function configure(input: Project): Setup {
  const settings = loadSettings(input);
  return {
    task: input.task || UNTOLD_TASK,
    seats: SEATS,
    pipeline: ['worker', 'checks', 'reviewer', 'gate'],
    criteria: [],
    board: 'own',
    maxIterations: null,
    commits:
      'Triad commits on the current branch: a snapshot for each review, folded into the work’s commit at the close.',
    recordPaths: reviewDocuments(settings.docs),
    commandPolicy: 'ask',
    requiresGate: true,
    seatsExternals: true,
    actions: ACTIONS,
    noticesFor: (seats) => noticesFor(seats, input.task, settings),
    settings,
    warnings: input.flags.rubric ? ['--rubric has no effect: Triad gives no scores.'] : [],
  };
}

function noticesFor(seats: Seat[], task: string, { port, openOperatorRoutes }: Settings): string[] {
  const external = seats.filter(({ agent }) => agent === unstable.EXTERNAL_AGENT).map(({ role }) => role);
  if (task === '' && !external.includes('worker')) {
    throw new UsageError('The task is empty. Give it as an argument, or with --task-file.');
  }
  if (external.length === 0) return [];
  return [
    `Clients play ${external.join(' and ')}, through http://127.0.0.1:${port}.`,
    openOperatorRoutes
      ? 'The operator’s routes are open: any local program can answer for you.'
      : `The operator’s routes need the bearer token in ${TOKEN_FILE}, in the run’s folder.`,
  ];
}

export default triad;
