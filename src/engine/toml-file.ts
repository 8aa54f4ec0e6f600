import { parse, TomlError } from 'smol-toml';
import { readTextFile } from './text-file.ts';
import { errorMessage, UsageError } from './usage-error.ts';

/** Reads a config that a person wrote. Throws `UsageError`. */
export function readToml(path: string): unknown {
  try {
    return parse(readTextFile(path));
  } catch (error) {
    if (!(error instanceof TomlError)) {
      throw new UsageError(
        `The config ${path} cannot be read (${errorMessage(error)}). Check the path and its permissions.`,
      );
    }
    const hint = error.codeblock.includes('\u00a0')
      ? 'Replace the no-break space there with a plain one.'
      : 'Mend the TOML there.';
    const cause = error.message.split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
    throw new UsageError(
      `${path}:${error.line}:${error.column}: ${cause}. ${hint}\n${error.codeblock.trimEnd()}`,
    );
  }
}
