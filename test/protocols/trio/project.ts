import { join } from 'node:path';
import { makeProject } from '../../support/project.ts';

const PLAYER = join(import.meta.dirname, 'player.mjs');
const JOBS = ['scout', 'plan', 'build', 'review', 'repair', 'evaluate', 'retire'];

/** `parts` go by job, or by `TRIO_KIND` in an open loop. They run in the agent's process: see player.mjs. */
export function makeTrioProject(parts = {}, { config = {}, ...rest } = {}) {
  const source = Object.entries(parts).map(([job, part]) => `${JSON.stringify(job)}: ${part}`);
  const part = `async (turn) => (await import(${JSON.stringify(PLAYER)})).play(turn, {${source.join(',\n')}})`;
  const cast = Object.fromEntries(JOBS.map((job) => [job, part]));
  const project = makeProject({ cast, config: { protocol: 'trio', ...config }, ...rest });
  return {
    ...project,
    ...readersOf(project),
    mailbox: () => project.json('trio', 'status'),
    question: async () => (await project.status()).questions[0],
    /** Ends the host as a power cut would. */
    async kill(running) {
      running.kill('SIGKILL');
      await running;
    },
  };
}

/** What tests read of a project, on the built program or on the kit. */
export function readersOf({ read, calls, git }) {
  return {
    mail: (name) => read(`loop/${name}`),
    jobs: () =>
      calls()
        .map(({ job }) => job)
        .join(' '),
    subjects: () => git('log', '--reverse', '--format=%s').split('\n').slice(1),
  };
}

export function plan(...ids) {
  const entries = ids.map((id) => `  - id: ${id}\n    writes: [${id}.txt]\n    status: planned\n`);
  return `# Plan\n\n\`\`\`yaml\nslices:\n${entries.join('')}\`\`\`\n`;
}

/** The files of a mailbox that another tool left behind. */
export function foreignMailbox(state, more = {}) {
  const files = {
    'GOAL.md': '# Goal\nprofile: software\n\nWrite the work down\n',
    'STATE.md': `schema: 1\nmax_iterations: 10\nmission: Write the work down\nlast_run: 2026-09-17\n${state}\n`,
    'PLAN.md': plan('work'),
    'LOG.md': '# Trio loop log\n- iter 1 | lead | by another tool\n',
    ...more,
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`loop/${name}`, text]));
}
