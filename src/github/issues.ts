import { z } from 'zod';
import { UsageError } from '../base/errors.ts';
import { Api } from './api.ts';
import { chooseRepository, listRemotes } from './remotes.ts';
import { printable } from './run-unattended.ts';
import { visibleText } from './visible-text.ts';

/** `blockers` names the open issues that block it: `#7`, or `OWNER/NAME#7` in another repository. */
export type Issue = { number: number; title: string; body: string; blockers: string[] };

const issueSchema = z.object({
  number: z.number(),
  state: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  repository_url: z.string(),
  pull_request: z.unknown().optional(),
  /** A server without issue dependencies leaves this out. `blocked_by` counts the open blockers. */
  issue_dependencies_summary: z.object({ blocked_by: z.number() }).nullish(),
});

/** The open issues with that label in the checkout's repository, oldest first. It is an error if there is none. */
export async function listIssues(root: string, label: string): Promise<Issue[]> {
  // GitHub takes an empty label for no filter at all.
  if (!/[^\s,]/.test(label)) throw new UsageError('The label is empty. Name the label that the issues have.');
  const { host, repository } = await chooseRepository(root, await listRemotes(root));
  const api = await Api.connect(host);
  const path = `repos/${repository}/issues`;
  const query = { labels: label, state: 'open', sort: 'created', direction: 'asc' };
  // GitHub lists pull requests as issues, and repeats an entry when the pages shift between requests.
  const listed = (await api.list(path, issueSchema, query)).filter((issue) => !issue.pull_request);
  const issues: Issue[] = [];
  for (const issue of new Map(listed.map((each) => [each.number, each])).values()) {
    const { number, title, body } = issue;
    const blockers = await readBlockers(api, path, issue);
    issues.push({ number, title: visibleText(title), body: visibleText(body ?? ''), blockers });
  }
  if (issues.length > 0) return issues;
  throw new UsageError(
    `${repository} has no open issue with the label "${printable(label)}". Check its spelling with \`gh label list\`, or put it on an issue.`,
  );
}

async function readBlockers(api: Api, path: string, issue: z.infer<typeof issueSchema>): Promise<string[]> {
  const count = issue.issue_dependencies_summary?.blocked_by ?? 0;
  if (count === 0) return [];
  const blockers = await api.list(`${path}/${issue.number}/dependencies/blocked_by`, issueSchema);
  const names = blockers
    .filter(({ state }) => state === 'open')
    .map(({ number, repository_url: url }) =>
      url === issue.repository_url
        ? `#${number}`
        : `${printable(url.split('/').slice(-2).join('/'))}#${number}`,
    );
  return names.length < count ? [...names, 'an issue that this login cannot see'] : names;
}
