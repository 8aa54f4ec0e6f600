import { makeProject } from '../../support/project.ts';
import { ASSESSMENT, DESIGN, HIGH, RULING } from './replies.ts';

/**
 * A project whose three roles pass everything. A function in `parts` runs in the agent's process, and
 * what it returns is laid over the role's usual reply. Its turn also has `job`.
 */
export function makeTridentProject(parts = {}, options = {}) {
  const ruling = { ...RULING, scores: HIGH };
  const usual = { generator: DESIGN, discriminator: ASSESSMENT, arbiter: ruling, 'arbiter-2': ruling };
  const cast = Object.entries(usual).map(([role, reply]) => [
    role,
    `(turn) => (${playPart})(turn, ${JSON.stringify(reply)}, ${parts[role]})`,
  ]);
  const project = makeProject({ ...options, cast: Object.fromEntries(cast) });
  return {
    ...project,
    trident: (...args) => project.enbanc('trident', ...args),
    record: (name) => project.read(`.trident/work/${name}`),
  };
}

async function playPart(turn, usual, part) {
  const job = process.env.ENBANC_JOB;
  if (job === 'position') return `The view of the ${turn.role}.`;
  if (job === 'implement') turn.write('work.txt', `iteration ${turn.iteration}\n`);
  const changes = await part?.({ ...turn, job });
  return job === 'implement' ? 'Wrote work.txt.' : { ...usual, ...changes };
}
