import type { repo } from 'enbanc';

export interface Commit {
  sha: string;
  subject: string;
}

export const RETIREMENT_SUBJECT = /^loop: iteration (\d+) [—–-]+ SHIP\b/;

export function retirementSubject(iteration: number): string {
  return `loop: iteration ${iteration} — SHIP`;
}

/** Newest first. A repository with no commit has none. */
export async function commitsIn(git: repo.Git, ...selection: string[]): Promise<Commit[]> {
  const args = ['log', '--no-show-signature', '--topo-order', '--format=%H %s', ...selection];
  const { ok, output } = await git.attempt(args);
  const lines = ok ? output.toString().split('\n').filter(Boolean) : [];
  return lines.map((line) => ({
    sha: line.slice(0, line.indexOf(' ')),
    subject: line.slice(line.indexOf(' ') + 1),
  }));
}

/** The full sha of a commit that HEAD contains. Null for any other text, a branch's name included. */
export async function reachable(git: repo.Git, sha: string): Promise<string | null> {
  if (!/^[0-9a-f]{4,64}$/i.test(sha)) return null;
  const { ok, output } = await git.attempt(['rev-parse', '--quiet', '--verify', `${sha}^{commit}`]);
  const full = output.toString().trim();
  if (!ok || !full.startsWith(sha.toLowerCase())) return null;
  return (await git.attempt(['merge-base', '--is-ancestor', full, 'HEAD'])).ok ? full : null;
}

export function committedAt(git: repo.Git, sha: string): Promise<string> {
  return git.text(['log', '--no-show-signature', '-1', '--format=%cI', sha, '--']);
}

export async function fileAt(git: repo.Git, sha: string, path: string): Promise<string | null> {
  const { ok, output } = await git.attempt(['cat-file', 'blob', `${sha}:${path}`]);
  return ok ? new TextDecoder().decode(output).replaceAll('\r\n', '\n') : null;
}

export async function filesTouched(git: repo.Git, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const args = [
    'diff-tree',
    '--stdin',
    '-r',
    '-z',
    '--root',
    '--no-commit-id',
    '--no-renames',
    '--name-only',
  ];
  return [...new Set(await git.records(args, { input: `${commits.join('\n')}\n` }))].sort();
}
