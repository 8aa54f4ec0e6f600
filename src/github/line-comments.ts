import { createHash } from 'node:crypto';
import { z } from 'zod';
import { cutMarkdown, MOST_CHARACTERS } from './cut-markdown.ts';
import { shortId } from './history.ts';

/** `body` is safe Markdown. */
export type Finding = { id: string; file: string | null; line: number | null; body: string };

/** `user` is null for a deleted account, and `line` once a push has changed that line. */
export const commentSchema = z.object({
  id: z.number(),
  user: z.object({ login: z.string() }).nullable(),
  body: z.string(),
  path: z.string(),
  line: z.number().nullish(),
  in_reply_to_id: z.number().nullish(),
});
export type Comment = z.infer<typeof commentSchema>;

/** GitHub leaves out the patch of a binary or very large file. */
export const fileSchema = z.object({ filename: z.string(), patch: z.string().optional() });

const MARKER = /^<!-- enbanc:finding (\w+) (\w+)( gone)? -->\s*/;
/** Kept free for the marker, and for the words that say that a finding is gone. */
const MARKER_ROOM = 300;

/** Pairs findings with the comments that were left for them before. */
export function matchComments(findings: Finding[], comments: Comment[]): Map<Finding, Comment> {
  const sameId = (finding: Finding, comment: Comment): boolean =>
    MARKER.exec(comment.body)?.[1] === digest(finding.id);
  const sameText = (finding: Finding, comment: Comment): boolean =>
    MARKER.exec(comment.body)?.[2] === digest(finding.body);
  const sameLine = (finding: Finding, comment: Comment): boolean => finding.line === comment.line;

  // Another run may give the same id to another finding, so an id alone proves nothing.
  const matches = new Map<Finding, Comment>();
  const free = new Set(comments);
  for (const tests of [[sameText, sameLine], [sameId, sameLine], [sameText]]) {
    for (const finding of findings.filter((each) => !matches.has(each))) {
      const comment = [...free].find(
        (each) => each.path === finding.file && tests.every((test) => test(finding, each)),
      );
      if (!comment) continue;
      matches.set(finding, comment);
      free.delete(comment);
    }
  }
  return matches;
}

export function isOfFinding(comment: Comment): boolean {
  return MARKER.test(comment.body) && !comment.in_reply_to_id;
}

export function commentText({ id, body }: Finding): string {
  return `<!-- enbanc:finding ${digest(id)} ${digest(body)} -->\n${cutMarkdown(body, MOST_CHARACTERS - MARKER_ROOM)}`;
}

/** The text of a comment whose finding no longer stands. It is kept, since people may have replied to it. */
export function goneText({ body }: Comment, commit: string): string {
  const [marker = '', id, text, gone] = MARKER.exec(body) ?? [];
  if (gone) return body;
  return [
    `<!-- enbanc:finding ${id} ${text} gone -->\n**No longer stands** as of ${shortId(commit)}.`,
    '<details><summary>What was found</summary>',
    body.slice(marker.length),
    '</details>',
  ].join('\n\n');
}

/** Whether a hunk has the finding's line. One comment on any other line makes GitHub refuse the whole review. */
export function isInDiff({ file, line }: Finding, files: z.infer<typeof fileSchema>[]): boolean {
  const patch = files.find(({ filename }) => filename === file)?.patch ?? '';
  return [...patch.matchAll(/(?:^|\n)@@ -\S+ \+(\d+)(?:,(\d+))? @@/g)].some(
    ([, start, count = 1]) => line !== null && line >= Number(start) && line < Number(start) + Number(count),
  );
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
