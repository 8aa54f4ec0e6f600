import { withProgress } from '../../../ui/terminal/progress.ts';
import { UsageError } from '../../base/errors.ts';
import type { RunRequest } from '../../config/request.ts';
import { readJournal } from '../../engine/journal/file.ts';
import type { Change } from '../../engine/plan.ts';
import { fold } from '../../engine/state/fold/index.ts';
import { currentIteration } from '../../engine/state/queries.ts';
import { findPullRequest } from '../../github/find-pull-request.ts';
import { postReview, requireLogin } from '../../github/post-review.ts';
import { planFromCommit } from '../../host/launch/base-config.ts';
import { requireCheckedOut, requireDifference } from '../../host/launch/change.ts';
import { planRun } from '../../host/launch/planning.ts';
import { requireOperator } from '../../host/operator.ts';
import { reviewToPost } from '../../reports/formats/review-comments.ts';
import type { RunRecords } from '../../runs/records.ts';
import type { RunFlags } from '../flags.ts';
import { isWatched } from '../launch/present.ts';
import { start } from '../launch/start.ts';

export async function reviewPullRequest(
  root: string,
  number: number,
  request: RunRequest,
  flags: RunFlags & { fix?: boolean; post?: boolean },
): Promise<number> {
  const { pullRequest, title, body, baseCommit, baseBranch, mergeBase } = await withProgress(
    `Fetching pull request ${number}`,
    () => findPullRequest(root, number),
    { mayPrompt: true },
  );
  const { headCommit, isFromFork, url } = pullRequest;
  const change: Change = {
    name: `the pull request ${number}`,
    base: { commit: mergeBase, label: `${baseBranch} (${mergeBase.slice(0, 7)})` },
    head: { of: 'commit', commit: headCommit, label: `pull request ${number} (${headCommit.slice(0, 7)})` },
  };
  await requireDifference(root, change);
  if (flags.fix) await requireCheckedOut(root, change);
  if (isFromFork && !flags.yes && !flags.dryRun && !isWatched(flags)) {
    throw new UsageError(
      `${url} comes from a fork, and a review runs its code on this machine. If you trust it, add --yes.`,
    );
  }
  if (flags.post) await requireLogin(pullRequest);

  const task = request.task || [title, body].filter(Boolean).join('\n\n');
  const warnings = isFromFork
    ? ['The change comes from a fork. Starting runs its code on this machine.']
    : [];
  let records: RunRecords | undefined;
  const code = await start({ ...request, task, change, pullRequest }, flags, {
    async planner(asked, examinations) {
      const plan = await planFromCommit(root, baseCommit, (configRoot) =>
        planRun({ ...asked, configRoot }, undefined, examinations),
      );
      return { ...plan, warnings: [...warnings, ...plan.warnings] };
    },
    onBegin(begun) {
      records = begun;
    },
  });
  if (flags.post && records) console.error(await postFindings(records, number, { ifFinished: true }));
  return code;
}

/** Leaves a finished review on its pull request. Returns what to tell the user. */
export async function postFindings(
  records: RunRecords,
  number?: number,
  { ifFinished = false } = {},
): Promise<string> {
  requireOperator();
  // The journal may come from a machine on which the change's code has run, so nothing that it names is opened.
  const { events } = readJournal(records.journal);
  const state = fold(events);
  const input = {
    state,
    events,
    vitals: null,
    candidate: currentIteration(state)?.candidate ?? null,
    changedSince: [],
  };
  const { id, plan, outcome, iterations } = state;
  const { pullRequest } = plan;
  const named = process.env.GH_REPO ?? process.env.GITHUB_REPOSITORY;
  const host =
    process.env.GH_HOST ?? (process.env.GITHUB_SERVER_URL && new URL(process.env.GITHUB_SERVER_URL).host);
  const isElsewhere = Boolean(host) && host !== pullRequest?.host;
  const isOther =
    named !== undefined && !`/${named}`.toLowerCase().endsWith(`/${pullRequest?.repository}`.toLowerCase());
  if (!pullRequest || isOther || isElsewhere || (number ?? pullRequest.number) !== pullRequest.number) {
    throw new UsageError(
      `${id} is no review of ${number ? `pull request ${number} here` : 'a pull request'}. Make one with \`enbanc review --pr NUMBER\`.`,
    );
  }
  if (outcome === null || outcome === 'stopped') {
    const text = `Nothing was posted, since ${id} has not finished. Once it has, use \`enbanc report ${id} --post\`.`;
    if (ifFinished) return text;
    throw new UsageError(text);
  }
  if (iterations.some(({ candidate }) => candidate && !candidate.isExisting)) {
    throw new UsageError(
      `An author has changed the files since ${id} reviewed the pull request. Push them, and review it again.`,
    );
  }
  return `Posted ${await postReview(pullRequest, reviewToPost(input))}`;
}
