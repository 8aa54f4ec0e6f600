import { z } from 'zod';
import { suggestion } from './suggestion.ts';
import { UsageError } from './usage-error.ts';

/** Parses what a user wrote. `where` names the file, and `path` the table that `value` stands in. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  where: string,
  path: string[] = [],
): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: explain });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const key = z.core.toDotPath([...path, ...issue.path]);
    return key ? `${where}: ${key}: ${issue.message}` : `${where}: ${issue.message}`;
  });
  throw new UsageError(problems.join('\n'));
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
      return issue.keys.map((key) => `unknown key "${key}". ${suggestion(key, known)}`).join(' ');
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
