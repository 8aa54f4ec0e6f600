import { z } from 'zod';
import { errorMessage, UsageError } from '../base/errors.ts';
import type { PullRequest } from '../engine/plan.ts';
import { Api, ApiError, hasStatus } from './api.ts';
import { cutMarkdown, MOST_CHARACTERS } from './cut-markdown.ts';
import { shortId } from './history.ts';
import {
  commentSchema,
  commentText,
  type Finding,
  fileSchema,
  goneText,
  isInDiff,
  isOfFinding,
  matchComments,
} from './line-comments.ts';
import { readPull, requireOpen } from './pull.ts';

/** `summary` is safe Markdown, and the findings come with the weightiest first. */
export type Review = { summary: string; findings: Finding[] };

const MARKER = '<!-- enbanc:review -->';
/** More than this buries the diff, and nears GitHub's limit on how fast content is made. */
const MOST_LINE_COMMENTS = 20;
const ACTIONS_LOGIN = 'github-actions[bot]';

const userSchema = z.object({ login: z.string() });
const reviewSchema = z.object({
  id: z.number(),
  html_url: z.string(),
  user: userSchema.nullable(),
  body: z.string().nullable(),
  state: z.string(),
});

/** Refuses now what `postReview` would refuse after the agents were paid. */
export async function requireLogin(pullRequest: PullRequest): Promise<void> {
  await requireUnchanged(await Api.connect(pullRequest.host), pullRequest);
}

/** Leaves a review on the pull request, or updates the one that this login left before. Gives its URL. */
export async function postReview(pullRequest: PullRequest, review: Review): Promise<string> {
  const { host, repository, number, headCommit } = pullRequest;
  const api = await Api.connect(host);
  const path = `repos/${repository}/pulls/${number}`;
  await requireUnchanged(api, pullRequest);
  const [login, files, reviews, allComments] = await Promise.all([
    findLogin(api),
    api.list(`${path}/files`, fileSchema),
    api.list(`${path}/reviews`, reviewSchema),
    api.list(`${path}/comments`, commentSchema),
  ]);
  // The files are those of whatever head the pull request had as they were listed.
  await requireUnchanged(api, pullRequest);

  const earlier = reviews.findLast(
    ({ user, body, state }) => user?.login === login && state !== 'PENDING' && body?.startsWith(MARKER),
  );
  const comments = earlier
    ? allComments.filter((each) => each.user?.login === login && isOfFinding(each))
    : [];
  const matches = matchComments(review.findings, comments);
  const fresh = review.findings
    .filter((finding) => !matches.has(finding) && isInDiff(finding, files))
    .slice(0, Math.max(0, MOST_LINE_COMMENTS - matches.size));
  if (!earlier) return createReview(api, path, headCommit, review, fresh);

  // GitHub folds a comment away once its line has changed, so the summary repeats such a finding.
  const onLines = [...matches].flatMap(([finding, { line }]) => (line ? finding : []));
  const texts = new Map([...matches].map(([finding, comment]) => [comment, commentText(finding)]));
  try {
    for (const finding of fresh) {
      const fields = { ...lineComment(finding), commit_id: headCommit };
      if (await api.send('POST', `${path}/comments`, fields, commentSchema).catch(nullIfInvalid))
        onLines.push(finding);
    }
    for (const comment of comments) {
      const body = texts.get(comment) ?? goneText(comment, headCommit);
      if (body.trim() === comment.body.trim()) continue;
      await api.send('PATCH', `repos/${repository}/pulls/comments/${comment.id}`, { body }, commentSchema);
    }
    const body = summaryText(review, onLines, headCommit);
    return (await api.send('PUT', `${path}/reviews/${earlier.id}`, { body }, reviewSchema)).html_url;
  } catch (error) {
    throw new UsageError(
      `The review at ${earlier.html_url} is not up to date. Posting again completes it, and repeats nothing.\n${errorMessage(error)}`,
    );
  }
}

async function createReview(
  api: Api,
  path: string,
  commit: string,
  review: Review,
  onLines: Finding[],
): Promise<string> {
  const body = summaryText(review, onLines, commit);
  const fields = { commit_id: commit, event: 'COMMENT', body, comments: onLines.map(lineComment) };
  try {
    return (await api.send('POST', `${path}/reviews`, fields, reviewSchema)).html_url;
  } catch (error) {
    // GitHub does not say which comment it will not place.
    if (hasStatus(error, 422) && onLines.length > 0) return createReview(api, path, commit, review, []);
    throw error;
  }
}

async function requireUnchanged(
  api: Api,
  { repository, number, url, headCommit }: PullRequest,
): Promise<void> {
  const pull = await readPull(api, repository, number);
  requireOpen(pull);
  if (pull.head.sha === headCommit) return;
  throw new UsageError(
    `The head of ${url} has moved from ${shortId(headCommit)} to ${shortId(pull.head.sha)}, so nothing was posted. Run \`enbanc review --pr ${number} --post\` again.`,
  );
}

/** The token of a workflow or an app may not ask for `/user`. Only GraphQL says whose it is. */
async function findLogin(api: Api): Promise<string> {
  try {
    return (await api.get('user', userSchema)).login;
  } catch (error) {
    if (!hasStatus(error, 403) || !/by integration/.test(error.message)) throw error;
  }
  const schema = z.object({ data: z.object({ viewer: userSchema }) });
  const reply = await api.send('POST', 'graphql', { query: '{viewer{login}}' }, schema).catch((error) => {
    // A guess after a passing fault would give an app a second review.
    if (error instanceof ApiError && error.status !== null && error.status < 500) return null;
    throw error;
  });
  return reply?.data.viewer.login.replace(/(\[bot\])?$/, '[bot]') ?? ACTIONS_LOGIN;
}

function lineComment(finding: Finding): object {
  return { path: finding.file, line: finding.line, side: 'RIGHT', body: commentText(finding) };
}

function summaryText({ summary, findings }: Review, onLines: Finding[], commit: string): string {
  const rest = findings.filter((finding) => !onLines.includes(finding));
  const heading = rest.length === 0 ? [] : [onLines.length > 0 ? '### More findings' : '### Findings'];
  const text = [summary, ...heading, ...rest.map((finding) => `${placeOf(finding)}${finding.body}`)].join(
    '\n\n',
  );
  // An updated review stays at its first commit on GitHub's page.
  const around = (middle: string): string =>
    `${MARKER}\n${middle}\n\n<sub>Enbanc reviewed ${shortId(commit)}.</sub>`;
  return around(cutMarkdown(text, MOST_CHARACTERS - around('').length));
}

/** A file's name comes from an agent, and must stay inside its code span. */
function placeOf({ file, line }: Finding): string {
  if (file === null) return '';
  return `**\`${file.replaceAll(/[`\p{Cc}\p{Cf}]/gu, '?')}${line === null ? '' : `:${line}`}\`**\n\n`;
}

function nullIfInvalid(error: unknown): null {
  if (hasStatus(error, 422)) return null;
  throw error;
}
