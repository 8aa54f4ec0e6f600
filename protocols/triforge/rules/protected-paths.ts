import { steersAgents } from '../../../src/workspace/steering.ts';

/** What steers the agents of later runs, or says where their code comes from. */
export function isProtected(path: string): boolean {
  return steersAgents(path) || ['ops/roster.toml', '.gitmodules'].includes(path.toLowerCase());
}
