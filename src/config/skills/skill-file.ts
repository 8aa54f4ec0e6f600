import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isMap, isNode, parseDocument } from 'yaml';
import * as z from 'zod';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { normalizeName } from '../../base/spelling.ts';
import { readTextFile } from '../../base/text-file.ts';
import { folderName } from './locations.ts';

export interface Skill {
  name: string;
  /** Empty when the file gives none. */
  description: string;
  /** The method itself, without the front matter. */
  body: string;
  /** Where the skill's other files are. */
  folder: string;
}

/** A skill goes whole into every brief of its role. */
const MOST_KILOBYTES = 256;

const OPENING = /^\s*---[ \t]*(?=\n)/;
const CLOSING = /^[ \t]*---[ \t]*$/m;

const textSchema = z.string().trim().default('');

/** Reads one `SKILL.md`. Throws `UsageError`. */
export function readSkill(path: string): Skill {
  const { frontMatter, body } = split(path, readSmallFile(path));
  const declared = parseFrontMatter(path, frontMatter);
  if (body.trim() === '') {
    throw problemAt(path, frontMatter, 'the skill has no instructions. Write them below the front matter.');
  }
  return {
    name: declared.name || folderName(path),
    description: declared.description,
    body: body.replace(/^\s*\n/, '').trimEnd(),
    folder: dirname(path),
  };
}

function readSmallFile(path: string): string {
  let kilobytes: number;
  try {
    kilobytes = Math.ceil(statSync(path).size / 1024);
    if (kilobytes <= MOST_KILOBYTES) return readTextFile(path);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `${path} cannot be read (${errorMessage(error)}). Check the file and its permissions.`,
    );
  }
  throw new UsageError(
    `${path} has ${kilobytes} KB, and a skill may have ${MOST_KILOBYTES} KB. ` +
      'Move reference material to other files in its folder; the agent can open them.',
  );
}

/** The front matter keeps the lines before it, so that its line numbers are the file's. */
function split(path: string, text: string): { frontMatter: string; body: string } {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return { frontMatter: '', body: text };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw problemAt(path, opening, 'the front matter never ends. Close it with a line of ---.');
  return {
    frontMatter: opening.replaceAll(/[^\n]/g, '') + rest.slice(0, closing.index),
    body: rest.slice(closing.index + closing[0].length),
  };
}

/** Its other keys are for the agents that read skills themselves. */
function parseFrontMatter(path: string, source: string): Pick<Skill, 'name' | 'description'> {
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const yaml = source.replaceAll('\u00a0', ' ');
  // With this schema every plain value is text, as a name such as 2048 should be.
  const document = parseDocument(yaml, { schema: 'failsafe', prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const advice = 'Mend the YAML there; text that holds ": " needs quotes.';
    throw problemAt(path, source.trimEnd().slice(0, error.pos[0]), `${error.message}. ${advice}`);
  }
  const faultAt = (node: unknown, cause: string): UsageError =>
    problemAt(path, source.slice(0, isNode(node) ? node.range?.[0] : 0), cause);
  if (document.contents && !isMap(document.contents)) {
    throw faultAt(document.contents, 'the front matter must be lines of `key: value`.');
  }
  const pairs = isMap(document.contents) ? document.contents.items : [];
  const textOf = (key: string): string => {
    const [pair, twin] = pairs.filter((each) => normalizeName(String(each.key)) === key);
    if (twin) throw faultAt(twin.key, `found "${key}" twice. Keep one of the two.`);
    const parsed = textSchema.safeParse(pair && document.get(pair.key));
    if (!parsed.success) throw faultAt(pair?.value, `${key} must be text. Put it in quotes.`);
    return parsed.data;
  };
  return { name: textOf('name'), description: textOf('description') };
}

/** `before` is the file's text up to the fault. */
function problemAt(path: string, before: string, cause: string): UsageError {
  return new UsageError(`${path}:${before.split('\n').length}: ${cause}`);
}
