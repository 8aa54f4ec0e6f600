import { createHash } from 'node:crypto';

const SIGNATURE_DIGITS = 24;

/** What the operator said at a stop. The journal holds it; HUMAN.md is only a copy for people to read. */
export interface HumanAnswer {
  id: string;
  at: string;
  iteration: number;
  text: string;
}

/** Other tools sign entries with a key of their own. Here the last word is a mere checksum, and proves nothing. */
export function humanEntry({ id, at, iteration, text }: HumanAnswer): string {
  const checksum = digest([at, id, iteration, digest(text)].join('\n')).slice(0, SIGNATURE_DIGITS);
  return `## ${at} — answer ${id} — iteration ${iteration} — trio-dash ${checksum}\n${quotedAnswer(text)}`;
}

/** Every line is quoted, so that none can pass for a heading. */
export function quotedAnswer(text: string): string {
  return text
    .split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
