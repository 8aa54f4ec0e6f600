import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import * as z from 'zod';
import { errorCode, errorMessage } from '../base/errors.ts';
import { parseInput } from '../base/parse-input.ts';
import { respell } from '../base/spelling.ts';
import { readTextFile } from '../base/text-file.ts';
import { lineOf } from '../base/toml-line.ts';
import { type Entry, entryLabel, whyUnsafe } from './entries.ts';

export const OWN_RULE_FILE = '.enbanc/commands.toml';
/** The name under which the published Triad skill keeps the same rules. */
const TRIAD_RULE_FILE = '.triad.toml';
const LARGEST_BYTES = 64 * 1024;

/** With a `fault`, nothing is allowed, and `entries` are those that the file seems to mean. */
export interface RuleFile {
  entries: Entry[];
  fault: string | null;
}

const oneWord = z
  .string()
  .trim()
  .regex(/^\S+$/, 'must be one word, as in command = "npm", subcommands = ["test"].');
const tableSchema = z.strictObject({ command: oneWord, subcommands: z.array(oneWord).default([]) });
const fileSchema = z.strictObject({ allow: z.array(tableSchema).default([]) });

/** The path from the root of the file that holds a project's rules, or that would hold them. */
export function ruleFileIn(root: string): string {
  return existsSync(join(root, TRIAD_RULE_FILE)) ? TRIAD_RULE_FILE : OWN_RULE_FILE;
}

/** It is read anew for every command, so an edit needs no watcher to take effect. */
export function readRuleFile(root: string): RuleFile {
  const name = ruleFileIn(root);
  const path = join(root, name);
  try {
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= LARGEST_BYTES) return parseRuleFile(readTextFile(path), name);
    return { entries: [], fault: `${name} must be a file of at most ${LARGEST_BYTES / 1024} KB.` };
  } catch (error) {
    const isMissing = ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');
    return { entries: [], fault: isMissing ? null : `${name} cannot be read (${errorMessage(error)}).` };
  }
}

/** `name` is what a fault calls the file. */
export function parseRuleFile(text: string, name = OWN_RULE_FILE): RuleFile {
  const broken = (line: number, problem: string): RuleFile => ({
    entries: salvage(text),
    fault: `${name}:${line}: ${problem} Line ${line} reads: ${text.split('\n')[line - 1]?.trim().slice(0, 200)}`,
  });
  let program: AST.TOMLProgram;
  try {
    program = parseTOML(text, { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const hint = text.includes('\u00a0') ? ' Replace any no-break space with a plain one.' : '';
    return broken(error.lineNumber, `not valid TOML (${error.message}).${hint}`);
  }

  const { value, clashes } = respell(fileSchema, getStaticTOMLValue(program));
  const [clash] = clashes;
  if (clash) return broken(lineOf(program, clash.path), clash.message);
  const parsed = fileSchema.safeParse(value);
  if (!parsed.success) {
    const issue = parsed.error.issues[0] as z.core.$ZodIssue;
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return broken(lineOf(program, path), firstProblem(value));
  }

  const entries: Entry[] = [];
  for (const [index, { command, subcommands }] of parsed.data.allow.entries()) {
    for (const [position, subcommand] of (subcommands.length > 0 ? subcommands : [null]).entries()) {
      const entry = { command, subcommand };
      const danger = whyUnsafe(entry);
      const key = command === 'git' && subcommand !== null ? ['subcommands', position] : ['command'];
      if (danger)
        return broken(
          lineOf(program, ['allow', index, ...key]),
          `the entry "${entryLabel(entry)}" is unsafe: ${danger}`,
        );
      entries.push(entry);
    }
  }
  return { entries, fault: null };
}

/** In the words that the config's errors use. */
function firstProblem(value: unknown): string {
  try {
    parseInput(fileSchema, value, OWN_RULE_FILE);
    return '';
  } catch (error) {
    return errorMessage(error).slice(`${OWN_RULE_FILE}: `.length).split('\n', 1).join('');
  }
}

/** Reads a broken file loosely, so that mending it does not count as adding its entries. */
function salvage(text: string): Entry[] {
  const blocks = text.replaceAll(/#.*/g, '').split(/^\s*\[+\s*allow.*$/im);
  return blocks.flatMap((block): Entry[] => {
    const [command, ...subcommands] = block.replaceAll(/^\s*\w+\s*[=:]/gm, '').match(/[\w./+@:-]+/g) ?? [];
    if (command === undefined) return [];
    return (subcommands.length > 0 ? subcommands : [null]).map((subcommand) => ({ command, subcommand }));
  });
}
