import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { PullRequest } from '../engine/plan.ts';
import { type Address, addressInEnvironment, isSameAddress } from './address.ts';
import { Api } from './api.ts';
import { findMergeBase } from './history.ts';
import { type Pull, pullSchema, readPull, requireOpen } from './pull.ts';
import { chooseRepository, fetchSource, listRemotes, type Remote } from './remotes.ts';
import { fetchMissing } from './transfer.ts';
import { visibleText } from './visible-text.ts';

export type FoundPullRequest = {
  pullRequest: PullRequest;
  title: string;
  body: string;
  baseCommit: string;
  baseBranch: string;
  mergeBase: string;
};

type Located = { host: string; pull: Pull };

/** An open pull request of the checkout's repository, with its commits fetched. */
export async function findPullRequest(root: string, number: number): Promise<FoundPullRequest> {
  const remotes = await listRemotes(root);
  const { host, pull } = (await readEvent(remotes, number)) ?? (await askGitHub(root, remotes, number));
  requireOpen(pull);
  const { head, base } = pull;
  const repository = base.repo.full_name;
  const source = fetchSource(remotes, { host, repository }, base.repo.clone_url);
  await fetchMissing(root, source, [base.sha, head.sha]);
  return {
    pullRequest: {
      host,
      repository,
      number,
      url: pull.html_url,
      headCommit: head.sha,
      headBranch: head.ref,
      isFromFork: head.repo?.full_name !== repository,
    },
    title: visibleText(pull.title),
    body: visibleText(pull.body ?? ''),
    baseCommit: base.sha,
    baseBranch: base.ref,
    mergeBase: await findMergeBase(root, base.sha, head.sha, `#${number} and ${base.ref}`),
  };
}

/** A workflow's event has all the facts, so the step that runs the change's code needs no token. */
async function readEvent(remotes: Remote[], number: number): Promise<Located | null> {
  const { GITHUB_ACTIONS, GITHUB_EVENT_PATH } = process.env;
  if (GITHUB_ACTIONS !== 'true' || !GITHUB_EVENT_PATH) return null;
  const event: unknown = await readFile(GITHUB_EVENT_PATH, 'utf8')
    .then(JSON.parse)
    .catch(() => null);
  const pull = z.object({ pull_request: pullSchema }).safeParse(event).data?.pull_request;
  if (pull?.number !== number) return null;

  // A workflow may check out another repository, whose pull requests have the same numbers.
  const host = new URL(pull.html_url).hostname;
  const named = await addressInEnvironment();
  const here: Address[] = named ? [named] : remotes.flatMap(({ address }) => address ?? []);
  const isOfEvent = (address: Address): boolean =>
    [pull.base, pull.head].some(({ repo }) =>
      isSameAddress(repo && { host, repository: repo.full_name }, address),
    );
  return here.length === 0 || here.some(isOfEvent) ? { host, pull } : null;
}

async function askGitHub(root: string, remotes: Remote[], number: number): Promise<Located> {
  const { host, repository } = await chooseRepository(root, remotes);
  return { host, pull: await readPull(await Api.connect(host), repository, number) };
}
