import { UsageError } from '../base/errors.ts';
import { cutMarkdown, MOST_CHARACTERS } from './cut-markdown.ts';
import type { Pull } from './pull.ts';

const BEGIN = '<!-- enbanc:begin -->';
const END = '<!-- enbanc:end -->';
/** With less room than this, a report would say nothing. */
const LEAST_ROOM = 500;

/** A pull request's description with Enbanc's part replaced, or added at the end. The rest is a person's, and is never cut. */
export function describe(report: string, pull: Pull | null): string {
  const [before, after] = aroundOwnPart(pull?.body ?? '');
  const around = (text: string): string => `${before}${BEGIN}\n${text}\n\n${END}${after}`;
  const room = MOST_CHARACTERS - around('').length;
  if (room < Math.min(LEAST_ROOM, report.length)) {
    throw new UsageError(
      `The description of ${pull?.html_url} leaves no room for the report, as GitHub takes ${MOST_CHARACTERS} characters. Shorten it, then try again.`,
    );
  }
  return around(cutMarkdown(report.replaceAll(/<(?=!-- enbanc:(begin|end) -->)/g, '&lt;').trim(), room));
}

/** Where a person has deleted one marker, the other must not pair with a later one across their text. */
function aroundOwnPart(body: string): [string, string] {
  const begin = body.lastIndexOf(BEGIN);
  const end = begin < 0 ? -1 : body.indexOf(END, begin);
  if (end < 0) return [body.trim() === '' ? '' : `${body}\n\n`, ''];
  return [body.slice(0, begin), body.slice(end + END.length)];
}
