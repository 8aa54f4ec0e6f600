import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { type Problem, respell } from '../../../base/spelling.ts';
import { withPlainNewlines } from '../../../base/text-file.ts';
import type { Failure, Ruling } from '../../vocabulary.ts';
import { findAnswer } from './find-json.ts';
import { droppedObjections } from './objections.ts';
import { rulingsSchema } from './schemas.ts';

export type ReadResult =
  { result: unknown; rulings?: Ruling[]; failure: null } | { result: null; failure: Failure };

const LARGEST_REPLY_MB = 8;
/** Some models print their reasoning, with drafts of the answer in it. */
const REASONING = /^\s*<(think|thinking|reasoning)>[\s\S]*?<\/\1>/i;
/** A form with one of these fields is a review. */
const REVIEW_FIELDS = ['findings', 'passed', 'verdict'];
const BLOCKED = /^[*_#`\s]*(BLOCKED)[*_` ]*:[*_]*(.*)/i;
const MOST_PREAMBLE_LINES = 3;
/** Any reviewer may rule, whatever the protocol's own form. */
const rulingsField = z.object({ rulings: rulingsSchema.nullish() });

/** Validates what an agent returned. With no schema, any text is a result. */
export function readResult(reply: string, schema: z.ZodType | null): ReadResult {
  const text = withPlainNewlines(reply).replace(/^\ufeff/, '');
  const spoken = text.replace(REASONING, '').trim();
  const lines = spoken.split('\n');
  const blocked = blockedIn(lines);
  if (blocked) return { result: null, failure: blocked };
  const invalid = (message: string): ReadResult => ({
    result: null,
    failure: { kind: 'invalid-result', message, lastLines: lines.slice(-12).map(clip) },
  });
  if (spoken === '') return invalid('The reply was empty.');
  if (Buffer.byteLength(text) > LARGEST_REPLY_MB * 2 ** 20) {
    return invalid(`The reply is larger than ${LARGEST_REPLY_MB} MB. Shorten it.`);
  }
  if (!schema) return { result: text, failure: null };

  const form = z.toJSONSchema(schema, { io: 'input' });
  const found = findAnswer(spoken, form);
  if ('problem' in found) return invalid(found.problem);
  const { value, clashes } = respell(schema, found.json);
  if (clashes.length > 0) return invalid(`The reply is ambiguous. ${describe(clashes)}`);
  const parsed = schema.safeParse(value);
  if (!parsed.success) return invalid(`The reply does not fit its form. ${describe(parsed.error.issues)}`);
  const isReview = REVIEW_FIELDS.some((field) => form.properties?.[field]);
  const dropped = isReview ? droppedObjections(value, parsed.data) : [];
  if (dropped.length > 0) return invalid(`The reply is ambiguous. ${describe(dropped)}`);
  const ruled = rulingsField.safeParse(respell(rulingsField, found.json).value);
  if (!ruled.success) return invalid(`The reply does not fit its form. ${describe(ruled.error.issues)}`);
  return { result: parsed.data, rulings: ruled.data.rulings ?? undefined, failure: null };
}

/**
 * A role that cannot go on says so at the start, after a short preamble, or as its last paragraph. Past the first
 * line the word must be in capitals and outside code, since a report may quote it or say "Blocked: nothing".
 */
function blockedIn(lines: string[]): Failure | null {
  const lastParagraph = lines.findLastIndex((line) => line.trim() === '') + 1;
  let isInCode = false;
  let preamble = 0;
  for (const [index, line] of lines.entries()) {
    // A fence around the whole reply quotes nothing.
    if (index === 0 && line.startsWith('```') && BLOCKED.test(lines[1] ?? '')) continue;
    if (/^\s*(```|~~~)/.test(line)) isInCode = !isInCode;
    if (line.trim() === '') continue;
    const isPlaced = preamble <= MOST_PREAMBLE_LINES || index === lastParagraph || index === lines.length - 1;
    const [, word, rest = ''] = (isPlaced && !isInCode && BLOCKED.exec(line)) || [];
    const why = (/^(\*\*|`)BLOCKED:[^*`]/i.test(line) ? rest.replace(/(\*\*|`)$/, '') : rest).trim();
    const isMeant =
      preamble === 0 || (word === 'BLOCKED' && !/^\s|^\W*BLOCKED\W*(none|nothing|no|n\/a)\W*$/i.test(line));
    if (word && isMeant) {
      return { kind: 'blocked', message: why || 'see its message', lastLines: lines.toSpliced(index, 1) };
    }
    preamble += 1;
  }
  return null;
}

function describe(problems: Problem[]): string {
  return problems
    .map(({ path, message }) => (path.length > 0 ? `${toDotPath(path)}: ${message}` : message))
    .join('; ');
}

function clip(line: string): string {
  return line.length > 400 ? `${line.slice(0, 400)}…` : line;
}
