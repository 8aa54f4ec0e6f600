import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { UsageError } from './errors.ts';
import { type Problem, respell } from './spelling.ts';
import { suggestion } from './suggestion.ts';
import { placeOf } from './toml-line.ts';

const MOST_PROBLEMS = 20;

/**
 * Parses what a user wrote, with keys and keywords in any letter case. `where` names the file, and `path`
 * the table that `value` stands in.
 */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
  path: string[] = [],
): z.output<Schema> {
  const spelt = respell(schema, value);
  // Compiling a schema takes longer than reading one input without.
  const parsed = schema.safeParse(spelt.value, { error: explain, jitless: true });
  if (parsed.success && spelt.clashes.length === 0) return parsed.data;
  const problems = spelt.clashes.length > 0 ? spelt.clashes : (parsed.error?.issues ?? []);
  const lines = problems.slice(0, MOST_PROBLEMS).map((problem) => describe(problem, where, path));
  if (problems.length > MOST_PROBLEMS) lines.push(`${where}: and ${problems.length - MOST_PROBLEMS} more.`);
  throw new UsageError(lines.join('\n'));
}

function describe(problem: Problem & { keys?: string[] }, where: string, table: string[]): string {
  const path = [...table, ...problem.path];
  const place = placeOf(where, [...path, ...(problem.keys?.slice(0, 1) ?? [])]);
  return [place, toDotPath(path), problem.message].filter(Boolean).join(': ');
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a table',
  record: 'a table',
  string: 'text in quotes',
};

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const found = JSON.stringify(issue.input)?.slice(0, 60);
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issue.keys
        .slice(0, MOST_PROBLEMS)
        .map((key) => `unknown key "${key}". ${suggestion(key, known)}`)
        .join(' ');
    }
    case 'invalid_value':
      return `${found} is not allowed. ${suggestion(String(issue.input), issue.values.map(String))}`;
    case 'invalid_type': {
      const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
      return found === undefined ? `missing. Add ${expected}.` : `found ${found}. Change it to ${expected}.`;
    }
    default:
      return undefined;
  }
}
