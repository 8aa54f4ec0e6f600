import { createMissingFiles } from '../../../protocols/trio/mailbox/create.ts';
import { Mailbox } from '../../../protocols/trio/mailbox/folder.ts';
import { BLANK_QUEUE } from '../../../protocols/trio/mailbox/queue.ts';
import { surveyWithCommits } from '../../../protocols/trio/verbs/locate.ts';
import { fold } from '../../../src/engine/state/fold/index.ts';
import { exitCodeOf } from '../../../src/engine/state/status.ts';
import { startRun } from '../../support/kit.ts';
import { makeRepository } from '../../support/repository.ts';
import { play } from './player.mjs';
import { plan, readersOf } from './project.ts';

const TASK = 'Write the work down';
const ROLES = ['scout', 'lead', 'builder', 'repair', 'evaluator', 'evaluator-2'];

/**
 * A repository in which Trio runs on the test kit, once or several times. `parts` are as in player.mjs. `run` and
 * `resume` return the exit code of a headless run, and the controls act on the latest run.
 */
export function makeTrio(parts = {}, { files = {} } = {}) {
  const repository = makeRepository({ 'README.md': '# Sample\n', ...files });
  const runs = [];
  const command = (given) => runs.at(-1).command(given);
  const events = (type?) =>
    runs
      .at(-1)
      .events()
      .filter((event) => !type || event.type === type);
  const calls = (role?) => runs.flatMap(({ turns }) => turns).filter((turn) => !role || turn.role === role);
  // `call` counts on from earlier runs.
  const agent = (turn) => play({ ...turn, call: calls(turn.role).length }, parts);
  const agents = Object.fromEntries(ROLES.map((role) => [role, agent]));

  async function start(options = {}) {
    runs.push(await startRun('trio', { dir: repository.dir, task: TASK, agents, ...options }));
    return runs.at(-1);
  }

  async function resume(caps?) {
    if (caps) await command({ name: 'resume', caps, agents: {} });
    await runs.at(-1).play();
    return exitCodeOf(fold(events()));
  }

  return {
    ...repository,
    ...readersOf({ ...repository, calls }),
    start,
    resume,
    command,
    events,
    calls,
    async run({ pauseOnGate = false, ...options } = {}) {
      await start(options);
      if (pauseOnGate) await command({ name: 'break', mode: 'gate' });
      return resume();
    },
    answer: (choice, text?) => command({ name: 'answer', choice, text }),
    /** Lets the waiting gate through, and all later ones. */
    async release() {
      await command({ name: 'break', mode: 'never' });
      await command({ name: 'continue' });
    },
    status: () => runs.at(-1).status(),
    question: () => runs.at(-1).status().questions[0],
    reports: () =>
      events('report.given')
        .map(({ markdown }) => markdown)
        .join('\n'),
    mailbox: () => surveyWithCommits(new Mailbox(`${repository.dir}/loop`)),
  };
}

/** The same, with a mailbox that has a queue and a plan of these slices. */
export function makeOpenLoop(parts, ...slices) {
  const project = makeTrio(parts);
  createMissingFiles(new Mailbox(`${project.dir}/loop`), TASK, 10);
  project.write({ 'loop/QUEUE.md': BLANK_QUEUE, 'loop/PLAN.md': plan(...slices) });
  return project;
}
