import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import stripJsonComments from 'strip-json-comments';
import type { Environment } from '../contract.ts';
import { parseJson } from '../stream/json.ts';

export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

const XDG_DEFAULTS = { CONFIG: '.config', CACHE: '.cache', DATA: '.local/share', STATE: '.local/state' };

export function xdgFolder(env: Environment, kind: keyof typeof XDG_DEFAULTS): string {
  return env[`XDG_${kind}_HOME`] || join(homeOf(env), XDG_DEFAULTS[kind]);
}

/** The folder and all above it, the nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** Null for a file that cannot be read. It is the agent's, and the agent will complain of it. */
export function readSettings(path: string): string | null {
  try {
    // Reading a pipe could block for ever.
    return statSync(path).isFile() ? readFileSync(path, 'utf8') : null;
  } catch {
    return null;
  }
}

/** The SQLite databases in a folder, with the logs that hold their latest rows. */
export function databasesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /\.(db|sqlite)(-wal)?$/.test(name))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** JSON that may hold comments and trailing commas. */
export function parseJsonc(text: string | null): object | null {
  return parseJson(stripJsonComments(text ?? '', { trailingCommas: true }));
}
