import { realpathSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** Where a runner works. It turns what the runner prints into text that is the same in any copy of the project. */
export class Place {
  readonly root: string;
  /** From the root. */
  readonly folder: string;
  /** Longest first, since one may end in another, as `/private/tmp` does. */
  readonly #spellings: string[];

  constructor(root: string, folder: string, spellings: string[] = spellingsOf(root)) {
    this.root = root;
    this.folder = folder;
    this.#spellings = spellings;
  }

  within(folder: string): Place {
    return new Place(this.root, this.path(`${folder}/`).replace(/\/$/, ''), this.#spellings);
  }

  /** The path from the root, for one that is absolute or starts from the runner's folder. */
  path(printed: string): string {
    const isWhole = isAbsolute(printed) || printed.startsWith('file://');
    return isWhole ? this.withoutRoot(printed) : join(this.folder, printed);
  }

  withoutRoot(text: string): string {
    return this.#spellings.reduce(
      (rest, root) => rest.replaceAll(`${root}/`, '').replaceAll(root, '.'),
      text,
    );
  }

  /** The project's own file that a line of a stack trace names. */
  fileIn(line: string): string | undefined {
    const root = this.#spellings.find((each) => line.includes(`${each}/`));
    const path = root && /^[^:'")]+/.exec(line.slice(line.indexOf(`${root}/`) + root.length + 1))?.[0];
    return path && !path.includes('node_modules/') ? path : undefined;
  }
}

function spellingsOf(root: string): string[] {
  const paths = [root, realPathOf(root)];
  const spellings = new Set([...paths, ...paths.map((path) => pathToFileURL(path).href)]);
  return [...spellings].sort((a, b) => b.length - a.length);
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
