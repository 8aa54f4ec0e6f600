import { parse, TomlError } from 'smol-toml';
import { errorMessage, UsageError } from './errors.ts';
import { DEEPEST_NESTING, TOO_DEEP } from './json-text.ts';
import { readTextFile, TooLargeError } from './text-file.ts';
import { rememberToml } from './toml-line.ts';

export const LARGEST_CONFIG_MB = 1;
const LONGEST_QUOTED_LINE = 200;

/** Reads a config that a person wrote. Throws `UsageError`. */
export function readToml(path: string): unknown {
  const text = readConfigText(path);
  const table = parseToml(text, path);
  if (isDeeperThan(DEEPEST_NESTING, table)) throw new UsageError(`${path} ${TOO_DEEP}. Flatten it.`);
  rememberToml(path, text);
  return table;
}

function readConfigText(path: string): string {
  try {
    return readTextFile(path, LARGEST_CONFIG_MB);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      error instanceof TooLargeError
        ? `The config ${path} ${error.message}. Check the path, or shorten the file.`
        : `The config ${path} cannot be read (${errorMessage(error)}). Check the path and its permissions.`,
    );
  }
}

function parseToml(text: string, path: string): unknown {
  try {
    return parse(text, { maxDepth: DEEPEST_NESTING });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
    const hint = hintFor(text.split('\n')[error.line - 1] ?? '');
    const quoted = error.codeblock.split('\n').map((line) => line.slice(0, LONGEST_QUOTED_LINE));
    throw new UsageError(
      `${path}:${error.line}:${error.column}: ${cause}. ${hint}\n${quoted.join('\n').trimEnd()}`,
    );
  }
}

function hintFor(line: string): string {
  if (line.includes('\u00a0')) return 'Replace the no-break space there with a plain one.';
  if (/^\s*```/.test(line)) return 'That is a Markdown code fence. Remove it, and the one that closes it.';
  if (/[=[,]\s*[“”‘’]/.test(line)) return 'Replace the curly quotes there with straight ones.';
  if (/=\s*(True|TRUE|False|FALSE)\b/.test(line)) return 'TOML writes true and false in lower case.';
  return 'Mend the TOML there.';
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
