import type * as z from 'zod';
import { DEEPEST_NESTING, jsonFault, TOO_DEEP } from '../../../base/json-text.ts';
import { normalizeName, spellingAmong } from '../../../base/spelling.ts';
import { holdsBlocker } from './objections.ts';

type Form = z.core.JSONSchema.JSONSchema;

interface Found {
  start: number;
  end: number;
  source: string;
  json: Record<string, unknown>;
}

/** More opening braces that lead nowhere than any honest reply has around its answer. */
const MOST_FALSE_STARTS = 200;
/** `"line": 12-15` is no JSON, and can mean only one thing. */
const BARE_RANGE = /("line"\s*:\s*\d+)\s*[-–]\s*\d+/g;
const AMBIGUOUS = 'The reply holds broken JSON, or more than one answer. Give exactly one valid JSON object.';

/**
 * Finds the one JSON object that is the answer, also inside prose, a code fence or other JSON that is only quoted.
 * A second answer, a part of one or a broken one makes the reply ambiguous: picking could turn an example into
 * a pass, or drop the half that holds a blocker.
 */
export function findAnswer(text: string, form: Form): { json: unknown } | { problem: string } {
  const objects = jsonObjects(text);
  if (!objects) return { problem: `The reply ${TOO_DEEP}. Flatten it.` };
  const answers = likeliest(objects, form);
  const [answer] = answers;
  if (!answer) return { problem: 'The reply holds no complete JSON object of the form asked for.' };
  const fault = answers.map(({ source }) => jsonFault(source)).find(Boolean);
  if (fault) return { problem: `The reply ${fault.cause}` };

  const written = JSON.stringify(answer.json);
  if (answers.some(({ json }) => JSON.stringify(json) !== written)) return { problem: AMBIGUOUS };
  if (objects.some(({ json }) => JSON.stringify(json) !== written && isPart(json, answer.json, form))) {
    return {
      problem:
        'The reply holds more than one answer, or is split over more than one JSON object. Give exactly one.',
    };
  }
  return hasBrokenAnswer(text, objects, answer, form) ? { problem: AMBIGUOUS } : { json: answer.json };
}

/** Those with every required key. Failing that, those with some, so that the schema can say what is missing. */
function likeliest(objects: Found[], { required = [], properties = {} }: Form): Found[] {
  if (objects.length === 1) return objects;
  const has = ({ json }: Found, key: string): boolean => spellingAmong(Object.keys(json), key) !== undefined;
  const telling = required.length > 0 ? required : Object.keys(properties);
  const partial = objects.filter((found) => telling.some((key) => has(found, key)));
  const whole = partial.filter((found) => required.every((key) => has(found, key)));
  return whole.length > 0 ? whole : partial;
}

/** Whether another object adds to the answer. What a reviewer quotes from the project has keys and values of its own. */
function isPart(json: Found['json'], answer: Found['json'], { properties = {} }: Form): boolean {
  const isFinding = Object.values(json).some(
    (value) => typeof value === 'object' || /\s/.test(String(value)),
  );
  if ('findings' in properties && isFinding && holdsBlocker(json)) return true;
  const fields = Object.entries(json).filter(([key, value]) => fits(value, properties[normalizeName(key)]));
  const isNew = fields.some(([key, value]) => JSON.stringify(value) !== JSON.stringify(answer[key]));
  return isNew && fields.length * 2 >= Object.keys(json).length;
}

function fits(value: unknown, field: Form | boolean | undefined): boolean {
  if (typeof field !== 'object') return false;
  const { type, minimum = -Infinity, maximum = Infinity } = field;
  if (typeof value === 'number' && (value < minimum || value > maximum)) return false;
  const written = Array.isArray(value) ? 'array' : typeof value;
  return typeof type !== 'string' || written === type.replace('integer', 'number');
}

/** Reasoning before the answer may quote code, whose bare keys count only if they are all there. */
function hasBrokenAnswer(text: string, objects: Found[], answer: Found, { required = [] }: Form): boolean {
  const gaps = objects.map(({ start }, index) => text.slice(objects[index - 1]?.end ?? 0, start));
  const split = objects.indexOf(answer) + 1;
  const before = gaps.slice(0, split).join('');
  const after = gaps.slice(split).join('') + text.slice(objects.at(-1)?.end);
  const names = (prose: string, key: string, quote: string): boolean =>
    new RegExp(`[{,]\\s*${quote} *${key} *${quote}\\s*:`, 'i').test(prose);
  return (
    required.some((key) => names(before, key, `["']`) || names(after, key, `["']?`)) ||
    (required.length > 0 && required.every((key) => names(before, key, '')))
  );
}

/** The outermost JSON objects in a text. Null when they are nested past the limit. */
function jsonObjects(text: string): Found[] | null {
  const objects: Found[] = [];
  const opening = /\{\s*["}]/g;
  for (let falseStarts = 0; falseStarts < MOST_FALSE_STARTS; ) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const end = closingOf(text, start);
    if (end === null) return null;
    const source = text.slice(start, end).replaceAll(BARE_RANGE, '$1');
    try {
      objects.push({ start, end, source, json: JSON.parse(source) });
      opening.lastIndex = end;
    } catch {
      // Prose may hold braces too.
      falseStarts += 1;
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
    else if (!inString && (character === '{' || character === '[') && ++depth > DEEPEST_NESTING) return null;
    else if (!inString && (character === '}' || character === ']') && --depth === 0) return index + 1;
  }
  return text.length;
}
