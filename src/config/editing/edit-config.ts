import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'smol-toml';
import { UsageError } from '../../base/errors.ts';
import { spellingAmong } from '../../base/spelling.ts';
import { decodeText } from '../../base/text.ts';
import { readTextFile } from '../../base/text-file.ts';
import { replaceFile } from './replace-file.ts';
import { applyEdit, type Edit, tomlKey } from './toml-edit.ts';

type Table = Record<string, unknown>;

/**
 * Makes the edits to a TOML file, which need not exist yet, and keeps all else in it.
 * Returns whether it changed. Throws `UsageError`, and changes nothing, unless the edits come out exactly.
 */
export function editConfig(path: string, asked: Edit[]): boolean {
  const exists = existsSync(path);
  const table = exists ? readTable(path) : {};
  const bytes = exists ? readFileSync(path) : Buffer.alloc(0);
  // The line endings stay as they are, and so does UTF-8's byte order mark. UTF-16 is written back as UTF-8.
  const text = decodeText(bytes);
  const mark = bytes.toString().startsWith('\ufeff') ? '\ufeff' : '';
  const edits = asked.map((edit) => ({ ...edit, path: spellingIn(table, edit.path) }));
  const intended = edits.reduce(withEdit, table);
  const refusal = new UsageError(
    `${path} is written in a way that Enbanc cannot edit safely, and is as it was. ` +
      `Change these by hand: ${edits.map((edit) => tomlKey(edit.path)).join(', ')}.`,
  );

  const edited = orThrow(refusal, () => edits.reduce(applyEdit, text));
  if (edited === text) return false;
  replaceFile(path, mark + edited, (draft) => {
    const written = orThrow(refusal, () => readTable(draft));
    if (!isDeepStrictEqual(written, intended)) throw refusal;
  });
  return true;
}

/** What an edit means, worked out on the data and not on the text. */
export function withEdit<Data extends object>(data: Data, { path, value }: Edit): Data {
  const [key = '', ...rest] = path;
  const { [key]: old, ...others } = data as Table;
  if (value === null && old === undefined) return data;
  if (rest.length > 0) return { ...data, [key]: withEdit((old ?? {}) as Table, { path: rest, value }) };
  return value === null ? (others as Data) : { ...data, [key]: value };
}

/** A key as the file has it: `[roles.actor]` beside `[Roles.Actor]` would make the file ambiguous. */
function spellingIn(table: unknown, [key, ...rest]: string[]): string[] {
  if (key === undefined) return [];
  const written = spellingAmong(Object.keys(table ?? {}), key) ?? key;
  return [written, ...spellingIn((table as Table | undefined)?.[written], rest)];
}

/** Cloning makes every table a plain object, so that equal tables compare equal. */
function readTable(path: string): Table {
  return structuredClone(parse(readTextFile(path)));
}

function orThrow<Result>(refusal: UsageError, work: () => Result): Result {
  try {
    return work();
  } catch {
    throw refusal;
  }
}
