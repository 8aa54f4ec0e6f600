import { repo } from 'enbanc';

/** What steers the agents of later runs, or says where their code comes from. */
export function isProtected(path: string): boolean {
  return repo.steersAgents(path) || ['ops/roster.toml', '.gitmodules'].includes(path.toLowerCase());
}
