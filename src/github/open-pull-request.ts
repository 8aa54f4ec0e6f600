import { errorMessage, UsageError } from '../base/errors.ts';
import { oneLine } from '../base/prose.ts';
import { Git } from '../workspace/git/git.ts';
import { checkPush } from './check-push.ts';
import { describe } from './description.ts';
import { type Destination, findDestination } from './destination.ts';
import { shortId } from './history.ts';
import { type Pull, pullSchema } from './pull.ts';
import { deleteBranch, pushCommit } from './transfer.ts';

export type Proposal = {
  root: string;
  commit: string;
  /** Where the judged work begins. Commits at or below it are never published. */
  judgedFrom: string | null;
  branch: string | null;
  /** Takes the place of `branch` where that is null or the default branch. */
  spareBranch: string;
  title: string;
  body: string;
  /** Counts only for a new pull request. */
  draft: boolean;
};

export type OpenedPullRequest = { url: string; number: number; branch: string; isNew: boolean };

const MOST_TITLE_CHARACTERS = 256;

/** Pushes exactly the commit, and opens a pull request for it or updates the description of the open one. */
export async function openPullRequest(proposal: Proposal): Promise<OpenedPullRequest> {
  const { root, judgedFrom, body, draft } = proposal;
  const destination = await findDestination(root, proposal.branch);
  const { api, base, head, remote } = destination;
  const isOwnBranch = proposal.branch !== base.default_branch && proposal.branch !== head.default_branch;
  const branch = (isOwnBranch ? proposal.branch : null) ?? proposal.spareBranch;
  await requireBranchName(root, branch, destination);
  const commit = await resolveCommit(root, proposal.commit);
  const title = fitTitle(proposal.title) || branch;

  const known = await findOpenPull(destination, branch);
  const description = describe(body, known);
  const tipBefore = await checkPush({ root, commit, judgedFrom, branch }, destination);
  if (tipBefore !== commit) await pushCommit(root, remote.name, commit, branch);

  const pulls = `repos/${base.full_name}/pulls`;
  const opened = ({ html_url, number }: Pull): OpenedPullRequest => ({
    url: html_url,
    number,
    branch,
    isNew: !known,
  });
  try {
    if (known) {
      // A hook can make the push take minutes, in which a person may have edited the description.
      const path = `${pulls}/${known.number}`;
      const fields = { body: describe(body, await api.get(path, pullSchema)) };
      return opened(await api.send('PATCH', path, fields, pullSchema));
    }
    const fields = {
      title,
      body: description,
      draft,
      base: base.default_branch,
      head: label(destination, branch),
    };
    return opened(await api.send('POST', pulls, fields, pullSchema));
  } catch (error) {
    // GitHub may have opened it although its reply was lost, and deleting the branch would then close it.
    const created = known ? null : await findOpenPull(destination, branch).catch(() => null);
    if (created) return opened(created);
    const isTakenBack = tipBefore === null && (await deleteBranch(root, remote.name, commit, branch));
    const state = isTakenBack
      ? `The new branch ${branch} was taken back from ${remote.name}.`
      : `${branch} on ${remote.name} is at ${shortId(commit)}, and trying again does the rest.`;
    const failure = known
      ? `The description of ${known.html_url} was not updated.`
      : 'No pull request was opened.';
    throw new UsageError(`${failure} ${state}\n${errorMessage(error)}`);
  }
}

async function findOpenPull(destination: Destination, branch: string): Promise<Pull | null> {
  const { api, base, head } = destination;
  const query = { state: 'open', head: label(destination, branch) };
  const pulls = (await api.list(`repos/${base.full_name}/pulls`, pullSchema, query)).filter(
    (pull) => pull.head.ref === branch && pull.head.repo?.full_name === head.full_name,
  );
  // One that a person has pointed at another base is still the branch's pull request.
  return pulls.find((pull) => pull.base.ref === base.default_branch) ?? pulls[0] ?? null;
}

function label({ head }: Destination, branch: string): string {
  return `${head.full_name.split('/')[0]}:${branch}`;
}

async function requireBranchName(root: string, branch: string, { base, head }: Destination): Promise<void> {
  const { ok } = await new Git(root).attempt(['check-ref-format', `refs/heads/${branch}`]);
  if (ok && branch !== base.default_branch && branch !== head.default_branch) return;
  throw new UsageError(
    `"${branch}" cannot be the branch of a pull request. Make another with \`git switch -c NAME\`, then try again.`,
  );
}

async function resolveCommit(root: string, commit: string): Promise<string> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${commit}^{commit}`];
  const { ok, output } = await new Git(root).attempt(args);
  if (ok) return output.toString().trim();
  throw new UsageError(`${root} has no commit ${shortId(commit)} to push. Commit the change again.`);
}

function fitTitle(title: string): string {
  const characters = [...oneLine(title)];
  if (characters.length <= MOST_TITLE_CHARACTERS) return characters.join('');
  return `${characters.slice(0, MOST_TITLE_CHARACTERS - 1).join('')}…`;
}
