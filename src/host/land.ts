import { UsageError } from '../base/errors.ts';
import { listed } from '../base/quantities.ts';
import type { CommandOf, CommandResult } from '../engine/controls/command.ts';
import type { RunLog } from '../engine/journal/run-log.ts';
import { openPullRequest } from '../github/open-pull-request.ts';
import { brief } from '../reports/formats/brief.ts';
import { readForReceipt } from '../reports/receipt/read.ts';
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
  const { events, message } =
    command.name === 'commit'
      ? await landing.commit(command.message, new AbortController().signal)
      : await publish(log, landing, command.isDraft);
  if (events.length > 0) log.record(...events);
  return message;
}

async function publish(log: RunLog, landing: Landing, draft: boolean): Promise<CommandResult> {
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

  const root = plan.worktree?.origin ?? plan.repository.root;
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
