import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import triforge from '../../../protocols/triforge/index.ts';
import { startRun } from '../../support/kit.ts';
import { openFolder } from '../../support/repository.ts';
import { USUAL } from './agents.ts';

export const QUICK = { flags: { quick: true } };

/**
 * A sprint on the test kit. `parts` has a function for a job. It runs before the usual one, and what it returns is laid
 * over the usual result; if that has `instead: true`, the usual one does not run.
 */
export async function startSprint(
  tasks,
  parts = {},
  { roles = {}, table = {}, files = {}, ...options } = {},
) {
  const agents = Object.entries(USUAL).map(([job, usual]) => [
    job,
    async (given) => {
      const turn = { ...given, task: given.env.ENBANC_TASK, root: run.dir, tasks };
      const own = await parts[job]?.(turn);
      return own?.instead ? own : { ...usual(turn), ...own };
    },
  ]);
  const config = stringify({
    agents: { cast: { command: ['false'] }, understudy: { command: ['false'] } },
    roles: { default: { agent: 'cast' }, reviewer: { agent: 'understudy' }, ...roles },
    triforge: { lanes: ['logic'], ...table },
  });
  const run = await startRun(triforge, {
    task: 'Write the work down',
    agents: Object.fromEntries(agents),
    files: { 'README.md': '# Sample\n', 'enbanc.toml': config, ...files },
    ...options,
  });

  const { git } = openFolder(run.dir);
  const start = git('rev-parse', 'main');
  const lines = (text) => text.split('\n').filter(Boolean);
  const events = (type?) => run.events().filter((event) => !type || event.type === type);
  const inSnapshots = (...args) => git(`--git-dir=${join(run.status().records, 'snapshots.git')}`, ...args);
  /** The outcome, or else the kind of the question that waits, or else `gate` for a gate that does. */
  const standing = ({ outcome, questions, waiting_gate }) =>
    outcome ?? questions[0]?.kind ?? (waiting_gate && 'gate');
  return {
    ...run,
    git,
    start,
    events,
    play: () => run.play().then(standing),
    answer: (choice, text?) => run.answer(choice, text).then(standing),
    has: (path) => existsSync(join(run.dir, path)),
    jobs: (job) => run.turns.filter((turn) => turn.job === job),
    /** The subjects of the commits that a branch has gained, the first first. */
    gained: (branch = 'main') => lines(git('log', '--reverse', '--format=%s', `${start}..${branch}`)),
    /** The snapshots that keep the work of a task's attempts, in order. */
    kept: (id) =>
      events('step.finished').flatMap(({ key, result }) =>
        key.includes(`/${id}/`) && key.endsWith('/closed') ? result : [],
      ),
    inSnapshot: (snapshot, path) => inSnapshots('show', `${snapshot}:${path}`),
    warnings: () => run.status().warnings.join('\n'),
    question: () => run.status().questions[0],
    gates: () => run.status().gates.map(({ reason }) => reason),
  };
}
