import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { DEEPEST_NESTING, jsonFault, TOO_DEEP } from './json-text.ts';
import { folded, type Problem, respell } from './spelling.ts';
import { withPlainNewlines } from './text-file.ts';
import type { Failure } from './vocabulary.ts';

export type ReadResult = { result: unknown; failure: null } | { result: null; failure: Failure };

/** More opening braces than any honest reply has around its answer. */
const MAX_OBJECTS_TRIED = 200;
const LARGEST_REPLY_MB = 8;

/** Validates what an agent returned. With no schema, any text is a result. */
export function readResult(reply: string, schema: z.ZodType | null): ReadResult {
  const text = withPlainNewlines(reply).replace(/^\ufeff/, '');
  const [firstLine = '', ...otherLines] = text.trim().split('\n');
  const blocked = /^[*_#\s]*BLOCKED[*_ ]*:[*_]*(.*)/i.exec(firstLine);
  if (blocked) {
    const message = blocked[1]?.trim() || 'see its message';
    return { result: null, failure: { kind: 'blocked', message, lastLines: otherLines } };
  }
  const invalid = (message: string): ReadResult => ({
    result: null,
    failure: { kind: 'invalid-result', message, lastLines: [firstLine, ...otherLines].slice(-12).map(clip) },
  });
  if (firstLine === '') return invalid('The reply was empty.');
  if (Buffer.byteLength(text) > LARGEST_REPLY_MB * 2 ** 20) {
    return invalid(`The reply is larger than ${LARGEST_REPLY_MB} MB. Shorten it.`);
  }
  if (!schema) return { result: text, failure: null };

  const found = findAnswer(text, z.toJSONSchema(schema, { io: 'input' }).required ?? []);
  if ('problem' in found) return invalid(found.problem);
  const { value, clashes } = respell(schema, found.json);
  if (clashes.length > 0) return invalid(`The reply is ambiguous. ${describe(clashes)}`);
  const parsed = schema.safeParse(value);
  if (parsed.success) return { result: parsed.data, failure: null };
  return invalid(`The reply does not fit its form. ${describe(parsed.error.issues)}`);
}

function describe(problems: Problem[]): string {
  return problems
    .map(({ path, message }) => (path.length > 0 ? `${toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/**
 * Finds the one JSON object that is the answer, also inside prose or a code fence. Anything else that
 * looks like an answer, even a broken one, makes the reply ambiguous: picking could turn a quoted
 * example into a pass.
 */
function findAnswer(text: string, requiredKeys: string[]): { json: unknown } | { problem: string } {
  const resemblesAnswer = (source: string): boolean =>
    requiredKeys.some((key) => new RegExp(`[{,]\\s*(["']\\s*)?${key}(\\s*["'])?\\s*:`, 'i').test(source));
  const hasRequiredKey = (json: object): boolean =>
    Object.keys(json).some((key) => requiredKeys.some((required) => folded(required) === folded(key)));
  const objects = jsonObjects(text);
  if (!objects) return { problem: `The reply ${TOO_DEEP}. Flatten it.` };
  const answers = objects.length === 1 ? objects : objects.filter(({ json }) => hasRequiredKey(json));
  const [answer] = answers;
  if (!answer) return { problem: 'The reply holds no complete JSON object of the form asked for.' };
  const fault = answers.map(({ source }) => jsonFault(source)).find(Boolean);
  if (fault) return { problem: `The reply ${fault.cause}` };
  const rest = objects.reduce((remaining, { source }) => remaining.replace(source, ''), text);
  const isAlone = answers.every(({ json }) => JSON.stringify(json) === JSON.stringify(answer.json));
  if (isAlone && !resemblesAnswer(rest)) return { json: answer.json };
  return {
    problem: 'The reply holds broken JSON, or more than one answer. Give exactly one valid JSON object.',
  };
}

/** The outermost JSON objects in a text. Null when braces are nested past the limit. */
function jsonObjects(text: string): { source: string; json: object }[] | null {
  const objects: { source: string; json: object }[] = [];
  const opening = /\{\s*["}]/g;
  for (let tries = 0; tries < MAX_OBJECTS_TRIED; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const end = closingOf(text, start);
    if (end === null) return null;
    const source = text.slice(start, end);
    try {
      objects.push({ source, json: JSON.parse(source) });
      opening.lastIndex = start + source.length;
    } catch {
      // Prose may hold braces too.
    }
  }
  return objects;
}

function closingOf(text: string, start: number): number | null {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === '{' && ++depth > DEEPEST_NESTING) return null;
    else if (!inString && character === '}' && --depth === 0) return index + 1;
  }
  return text.length;
}

function clip(line: string): string {
  return line.length > 400 ? `${line.slice(0, 400)}…` : line;
}
