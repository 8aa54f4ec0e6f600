import { userInput } from 'enbanc';
import { blocks, fitted, outline, type Section, section } from './markdown.ts';
import type { ApplyLog, Task } from './task.ts';

const ROUNDS = ['Implement and Review', 'Fix and Re-review', 'Arbiter and Collaborative Fixes'];

/** How a round that has not begun is marked, here and in the original's files. */
const UNUSED = /^\W*(skipped|pending|not (needed|reached|started))|\((skipped|pending)\)/i;

/** When the file grows too long, the oldest entries of each round shrink to their heading. */
export function applyLogFile({ slug, design }: Task, { lead, rounds }: ApplyLog): string {
  const unused = design.status === 'implementing' ? 'Pending.' : 'Skipped.';
  const render = (inFull: number): string =>
    section(
      1,
      `Apply Log — ${slug}`,
      lead,
      ...ROUNDS.map((label, index) =>
        section(2, `Round ${index + 1} — ${label}`, condensed(rounds[index] ?? unused, inFull)),
      ),
    );
  return fitted(Math.max(...rounds.map((round) => outline(round, 3).sections.length)), render);
}

export function parseApplyLog(text: string): ApplyLog {
  const { lead, sections } = outline(text, 2);
  const rounds = sections.filter(({ title }) => /^round \d/i.test(title)).slice(0, ROUNDS.length);
  const begun = rounds.findLastIndex(hasBegun) + 1;
  return {
    lead: lead.replace(/^# .*/, '').trim(),
    rounds: begun > 0 ? rounds.slice(0, begun).map(({ body }) => body) : [''],
  };
}

/** The verdicts of a round in order, such as `Discriminator FAIL`. */
export function verdictsIn(round: string): string[] {
  return outline(round, 3).sections.flatMap(({ title, body }) => {
    const reviewer = userInput.spellingAmong(['Discriminator', 'Arbiter'], /^[a-z]*/i.exec(title)?.[0] ?? '');
    const verdict = /Verdict\W+(PASS|FAIL)/i.exec(`${title}\n${body}`)?.[1]?.toUpperCase();
    return reviewer && verdict ? `${reviewer} ${verdict}` : [];
  });
}

/** Further down, such words are an agent's, about something else. */
function hasBegun({ title, body }: Section): boolean {
  const [opening = ''] = body.split('\n', 1);
  return !UNUSED.test(title) && !UNUSED.test(opening);
}

function condensed(round: string, inFull: number): string {
  const { lead, sections } = outline(round, 3);
  const headings = sections.slice(0, -inFull).map(({ title, body }) => {
    const verdict = /Verdict: \w+/i.exec(body)?.[0];
    return section(3, verdict ? `${title} (${verdict})` : title);
  });
  const newest = sections.slice(-inFull).map(({ title, body }) => section(3, title, body));
  return blocks(lead, headings.join('\n'), ...newest);
}
