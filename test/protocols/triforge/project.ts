import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeProject } from '../../support/project.ts';
import { finding, USUAL } from './agents.ts';

export { task } from './agents.ts';

/**
 * A project whose agents play a sprint on the built program. `parts` has a function for a job. It runs before the usual one, and what it
 * returns is laid over the usual result; if that is text, or has `instead: true`, the usual one does not run.
 */
export function makeSprint(tasks, parts = {}, { config = {}, triforge = {}, ...options } = {}) {
  const cast = Object.entries(USUAL).map(([job, usual]) => [
    job,
    `async (given) => {
      const { ENBANC_TASK: task, ENBANC_SEAT: seat } = process.env;
      const root = given.read(given.stage + '/root');
      const turn = { ...given, task, seat, root, tasks: ${JSON.stringify(tasks)}, finding: ${finding} };
      const own = await (${sourceOf(parts[job] ?? (() => {}))})(turn);
      return own?.instead || typeof own === 'string' ? own : { ...(${usual})(turn), ...own };
    }`,
  ]);
  const project = makeProject({
    ...options,
    cast: Object.fromEntries(cast),
    config: {
      protocol: 'triforge',
      ...config,
      roles: { reviewer: { agent: 'understudy' }, ...config.roles },
      triforge: { lanes: ['logic'], ...triforge },
    },
  });
  project.write({ [relative(project.dir, join(project.stage, 'root'))]: project.dir });
  const start = project.git('rev-parse', 'main');
  const lines = (text) => text.split('\n').filter(Boolean);
  return {
    ...project,
    start,
    has: (path) => existsSync(join(project.dir, path)),
    jobs: (job) => project.calls().filter((call) => call.job === job),
    /** The subjects of the commits that a branch has gained, the first first. */
    gained: (branch = 'main') => lines(project.git('log', '--reverse', '--format=%s', `${start}..${branch}`)),
    kept: (name = '') => project.snapshots(`worktree-${name}`),
    warnings: () =>
      project
        .events('warning.raised')
        .map(({ text }) => text)
        .join('\n'),
    question: () => project.events('question.asked').at(-1),
    async answer(choice, ...more) {
      await project.enbanc('answer', choice, ...more);
      return project.enbanc('resume');
    },
  };
}

/** A method is no expression by itself. */
function sourceOf(part) {
  return /^(async )?\(/.test(String(part)) ? part : `Object.values({ ${part} })[0]`;
}
