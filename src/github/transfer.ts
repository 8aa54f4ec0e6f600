import { UsageError } from '../base/errors.ts';
import { Git } from '../workspace/git/git.ts';
import { type Ending, printable, runUnattended } from './run-unattended.ts';

/** Long enough for a pre-push hook that runs the tests. */
const TIMEOUT_MS = 10 * 60_000;

/** Git sets these for a hook or an alias, and they would point it at another checkout. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX)$/;

/** Fetches those of the commits that the repository lacks. It writes objects only: no ref, tag or FETCH_HEAD. */
export async function fetchMissing(root: string, remote: string, commits: string[]): Promise<void> {
  const present = await presentCommits(root, commits);
  const missing = [...new Set(commits)].filter((commit) => !present.includes(commit));
  if (missing.length === 0) return;
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-prune', '--refmap='];
  const args = ['fetch', ...flags, '--no-recurse-submodules', '--no-auto-gc', '--', remote, ...missing];
  const { ok, complaint } = await runUsersGit(root, args);
  if (!ok) throw unreachable(root, remote, complaint);
}

/** Those of the commits that the repository has. `--missing` keeps a partial clone from fetching the others. */
export async function presentCommits(root: string, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin'];
  const found = await new Git(root).text(args, { input: `${commits.join('\n')}\n` });
  return found.split('\n').filter(Boolean);
}

/** The commit of each branch, as the remote has it now. Remote-tracking refs may be stale. */
export async function listBranches(root: string, remote: string): Promise<Map<string, string>> {
  const { ok, output, complaint } = await runUsersGit(root, ['ls-remote', '--heads', '--', remote]);
  if (!ok) throw unreachable(root, remote, complaint);
  const lines = [...output.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)];
  return new Map(lines.map(([, commit = '', branch = '']) => [branch, commit]));
}

/** Pushes the commit, and no tag or submodule with it, whatever the config says. */
export async function pushCommit(
  root: string,
  remote: string,
  commit: string,
  branch: string,
): Promise<void> {
  const flags = ['--no-follow-tags', '--recurse-submodules=check'];
  const args = ['push', ...flags, '--', remote, `${commit}:refs/heads/${branch}`];
  const { ok, output, complaint, isTimedOut } = await runUsersGit(root, args);
  if (ok) return;
  // A hook says on either stream why it refuses.
  const said = printable(`${output}\n${complaint}`);
  throw new UsageError(
    isTimedOut
      ? `The push to ${branch} on ${remote} was cut off:\n${said}\nTrying again is safe, whether or not it arrived.`
      : `The push to ${branch} on ${remote} was rejected:\n${said}\nMend what git names, then try again.`,
  );
}

/** Deletes a remote branch, unless someone has moved it off the commit. Says whether it did. */
export async function deleteBranch(
  root: string,
  remote: string,
  commit: string,
  branch: string,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const args = ['push', '--no-follow-tags', `--force-with-lease=${ref}:${commit}`, '--', remote, `:${ref}`];
  return (await runUsersGit(root, args)).ok;
}

/** Git with the user's credentials and hooks, which the class `Git` leaves out. */
function runUsersGit(root: string, args: string[]): Promise<Ending> {
  // A terminal in raw mode belongs to a screen, which a prompt would wreck.
  const mayPrompt = Boolean(process.stderr.isTTY && process.stdin.isTTY && !process.stdin.isRaw);
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...(!mayPrompt && { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', SSH_ASKPASS_REQUIRE: 'never' }),
  };
  return runUnattended('git', args, { cwd: root, env, timeoutMs: TIMEOUT_MS, mayPrompt });
}

function unreachable(root: string, remote: string, complaint: string): UsageError {
  const advice =
    process.env.GITHUB_ACTIONS === 'true'
      ? 'Give actions/checkout `fetch-depth: 0`, so that nothing is left to fetch.'
      : 'Check that `git fetch` works there without asking for a password, then try again.';
  return new UsageError(`git could not read from ${printable(remote)} in ${root}:\n${complaint}\n${advice}`);
}
