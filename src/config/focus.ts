import { dirname, relative, resolve } from 'node:path';
import { errorMessage, UsageError } from '../base/errors.ts';
import { readTextFile, TooLargeError } from '../base/text-file.ts';
import type { Seat } from '../engine/vocabulary.ts';
import { tableNamesFor } from './casting.ts';
import type { ConfigFile } from './files.ts';

const LARGEST_FOCUS_MB = 1;

/**
 * Gives each seat the text of its `prompt_file`, which is read once, so that the work cannot rewrite it.
 * `guarded` are those files that lie in the repository.
 */
export function withFocus(
  seats: Seat[],
  files: ConfigFile[],
  { protocol, root }: { protocol: string; root: string },
): { seats: Seat[]; guarded: string[] } {
  const guarded = new Set<string>();
  const focused = seats.map((seat) => {
    const [source] = tableNamesFor(seat.role).flatMap((name) =>
      files.toReversed().flatMap(({ path, protocols, settings }) => {
        const written =
          protocols[protocol]?.roles?.[name]?.prompt_file ?? settings.roles?.[name]?.prompt_file;
        const where = `${path}: roles.${name}.prompt_file`;
        return written === undefined ? [] : { file: resolve(dirname(path), written), where };
      }),
    );
    if (!source) return seat;
    const fromRoot = relative(root, source.file);
    if (!fromRoot.startsWith('..')) guarded.add(fromRoot);
    return { ...seat, focus: readFocus(source.file, source.where) };
  });
  return { seats: focused, guarded: [...guarded] };
}

function readFocus(file: string, where: string): string {
  let text: string;
  try {
    text = readTextFile(file, LARGEST_FOCUS_MB).trim();
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof TooLargeError)
      throw new UsageError(`${where}: ${file} ${error.message}. Shorten it.`);
    throw new UsageError(
      `${where}: ${file} cannot be read (${errorMessage(error)}). Give the path from the config's folder.`,
    );
  }
  if (text === '') throw new UsageError(`${where}: ${file} is empty. Write what the role should look for.`);
  return text;
}
