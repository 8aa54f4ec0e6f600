import { UsageError } from '../base/errors.ts';
import { listed } from '../base/quantities.ts';
import type { CommandOf, CommandResult } from '../engine/controls/command.ts';
import type { RunLog } from '../engine/journal/run-log.ts';
import { usersCheckoutOf } from '../engine/plan.ts';
import type { RunState } from '../engine/state/state.ts';
import { openPullRequest } from '../github/open-pull-request.ts';
import { brief } from '../reports/formats/brief.ts';
import { readForReceipt } from '../reports/receipt/read.ts';
import { lastTaskCommit } from '../reports/tasks.ts';
import { subjectLine } from '../workspace/commits/message.ts';
import { Git } from '../workspace/git/git.ts';
import type { Landing } from './workspace/landing.ts';
import { standingCommit, unjudgedCommits } from './workspace/result-commits.ts';

/** Commits the result of a run, or opens its pull request, and journals that. Returns what to tell the operator. */
export async function land(
  log: RunLog,
  landing: Landing,
  command: CommandOf<'commit' | 'pull-request'>,
): Promise<string> {
  const { id, plan } = log.state;
  if (plan.tasks && command.name === 'commit') {
    throw new UsageError(
      `Each task of ${id} that passed is a commit already. Take them with: git merge ${plan.worktree?.branch}`,
    );
  }
  const { events, message } =
    command.name === 'commit'
      ? await landing.commit(command.message, new AbortController().signal)
      : await publish(log, landing, command.isDraft);
  if (events.length > 0) log.record(...events);
  return message;
}

/** The commit to push, and the one on which the judged work builds. */
type Result = Pick<NonNullable<RunState['committed']>, 'commit' | 'from' | 'branch'>;

function resultOfTasks(state: RunState): Result {
  const { id, outcome, plan } = state;
  const commit = lastTaskCommit(state);
  if (!outcome) throw new UsageError(`${id} has not finished. Wait for it, or stop it first.`);
  if (!commit)
    throw new UsageError(
      `No task of ${id} has passed, so there is nothing to push. See \`enbanc status ${id}\`.`,
    );
  return { commit, from: plan.worktree?.originCommit ?? null, branch: plan.worktree?.branch ?? null };
}

async function committedResult(log: RunLog, landing: Landing): Promise<Result> {
  const { state } = log;
  const { id, plan } = state;
  const standing = await standingCommit(state);
  const existing = standing ? null : await landing.findCommitted();
  if (existing) log.record(existing);
  const committed = existing ? state.committed : standing;
  if (!committed)
    throw new UsageError(`The work of ${id} is not committed yet. Run \`enbanc commit ${id}\` first.`);
  const red = committed.checks.find(({ passed }) => !passed);
  if (red) {
    throw new UsageError(
      `"${red.command}" fails on the commit, so it is not pushed. Have that mended with \`enbanc amend\`.`,
    );
  }
  if (plan.pullRequest?.isFromFork) {
    throw new UsageError(
      `${plan.pullRequest.url} comes from a fork, to which Enbanc does not push. Push your commit yourself.`,
    );
  }

  const unjudged = await unjudgedCommits(state, committed);
  if (unjudged.length > 0) {
    throw new UsageError(
      `Nothing was pushed, since that would also send what nobody judged: ${listed(unjudged)}. Take that out of the branch, or push it yourself.`,
    );
  }
  return committed;
}

async function publish(log: RunLog, landing: Landing, draft: boolean): Promise<CommandResult> {
  const { state } = log;
  const { id, plan } = state;
  const committed = plan.tasks ? resultOfTasks(state) : await committedResult(log, landing);
  const root = usersCheckoutOf(plan);
  const { commit, from } = committed;
  const subjects = ['log', '--reverse', '--no-merges', '--no-show-signature', '--format=%s'];
  const [title = id] = (
    await new Git(root).text([...subjects, from ? `${from}..${commit}` : commit, '--'])
  ).split('\n');
  const { url, branch, isNew } = await openPullRequest({
    root,
    commit,
    judgedFrom: from,
    branch: plan.pullRequest?.headBranch ?? state.pushed?.branch ?? committed.branch,
    spareBranch: `enbanc/${id}`,
    // A protocol's own commits are named after its steps.
    title: (plan.commits === null ? title : subjectLine(plan.task)) || id,
    // The pull request holds the commit, whatever has become of the files since.
    body: brief({ ...(await readForReceipt(landing.records, null)), changedSince: [] }),
    draft,
  });
  return {
    events: [{ type: 'result.pushed', commit, branch, url }],
    message: `Pushed ${commit.slice(0, 7)} to ${branch}, and ${isNew ? 'opened' : 'updated'} ${url}`,
  };
}
