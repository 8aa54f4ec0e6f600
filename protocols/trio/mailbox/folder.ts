import {
  appendFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { UsageError, userInput } from 'enbanc';

export const DEFAULT_MAILBOX = 'loop';
export const MAILBOX_NAME = /^loop(-[^/\s]+)?$/;
const MOST_MEBIBYTES = 4;

/** A mailbox's files, by name. */
export class Mailbox {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  pathOf(name: string): string {
    return join(this.folder, name);
  }

  /** Null when there is no such file. Throws `UsageError` for one that cannot be read. */
  find(name: string): string | null {
    const path = this.pathOf(name);
    try {
      const stats = statSync(path);
      if (!stats.isFile()) throw new UsageError(`${path} is not a file. Remove it.`);
      if (stats.size > MOST_MEBIBYTES * 2 ** 20) {
        throw new UsageError(`${path} is larger than ${MOST_MEBIBYTES} MiB. Shorten it.`);
      }
      return userInput.readTextFile(path);
    } catch (error) {
      const code = userInput.errorCode(error);
      if (code === 'ENOENT') return null;
      throw code ? new UsageError(`${path} cannot be read (${code}). Check its permissions.`) : error;
    }
  }

  read(name: string): string {
    return this.find(name) ?? '';
  }

  /** Replaces a file in one step, and keeps its kind of line ending. Null removes it. */
  write(name: string, text: string | null): void {
    const path = this.pathOf(name);
    if (text === null) rmSync(path, { force: true });
    if (text === null || text === this.find(name)) return;
    const draft = `${path}.tmp`;
    mkdirSync(this.folder, { recursive: true });
    rmSync(draft, { force: true });
    writeFileSync(draft, this.#withOwnEndings(name, text), { flag: 'wx', flush: true });
    renameSync(draft, path);
  }

  /** Adds lines without rewriting the file, so that a role that appends at the same moment loses nothing. */
  append(name: string, lines: string): void {
    const present = this.read(name);
    const addition = `${present === '' || present.endsWith('\n') ? '' : '\n'}${lines}\n`;
    const bytes = this.#bytes(name);
    const isPlainFile = bytes !== null && !bytes.includes(0);
    if (isPlainFile) appendFileSync(this.pathOf(name), this.#withOwnEndings(name, addition), { flush: true });
    else this.write(name, present + addition);
  }

  #withOwnEndings(name: string, text: string): string {
    return this.#bytes(name)?.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  }

  /** Null for a missing file, and for a symlink, which must be replaced and never written through. */
  #bytes(name: string): Buffer | null {
    const path = this.pathOf(name);
    return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : null;
  }
}

/** The folder itself if it is a mailbox, however partial, and otherwise its `loop*` children. */
export function mailboxesIn(folder: string): string[] {
  if (!isFolder(folder)) return [];
  const names = readdirSync(folder).sort();
  if (names.includes('LOG.md')) return [folder];
  const children = names
    .filter((name) => name.startsWith(DEFAULT_MAILBOX))
    .map((name) => join(folder, name))
    .filter((child) => isFolder(child) && holdsMailboxFile(child));
  return children.length === 0 && holdsMailboxFile(folder) ? [folder] : children;
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function holdsMailboxFile(folder: string): boolean {
  return readdirSync(folder).some((name) => /^(GOAL|STATE|PLAN|VERDICT|LOG|QUEUE)\.md$/.test(name));
}
