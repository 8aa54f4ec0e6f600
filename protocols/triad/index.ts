import { defineProtocol, type Seat, UsageError, unstable } from 'enbanc';
import { ACTIONS, act } from './actions.ts';
import { reviewDocuments } from './documents.ts';
import { SNAPSHOT_SUBJECT } from './history.ts';
import { play } from './loop.ts';
import { startService } from './server/service.ts';
import { optionsSchema, type Settings, settingsOf, TOKEN_FILE, UNTOLD_TASK } from './settings.ts';
import { verbs } from './verbs.ts';

export default defineProtocol({
  api: 1,
  name: 'triad',
  summary: 'a worker and a reviewer, with you between the cycles',
  options: optionsSchema,
  roles: {
    worker: { can: 'write', remembers: true },
    reviewer: { can: 'write', judges: true, remembers: true, inCheckout: true },
  },
  findsOwnTask: true,
  board: 'own',
  commits:
    'Triad commits on the current branch: a snapshot for each review, folded into the work’s commit at the close.',
  checkpoints: true,
  prepare(project) {
    const settings = settingsOf(project);
    return {
      task: project.task || UNTOLD_TASK,
      settings,
      maxRounds: null,
      files: reviewDocuments(settings.docs),
      notices: (seats) => clientNotices(seats, project.task, settings),
      unstable: { commandPolicy: 'ask', requiresGate: true, seatsExternals: true, actions: ACTIONS },
    };
  },
  play,
  verbs,
  unstable: { startService, act, listsCommandGate: true, interimSubject: SNAPSHOT_SUBJECT, demoTable: {} },
});

function clientNotices(seats: Seat[], task: string, { port, openOperatorRoutes }: Settings): string[] {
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
