import { readFileSync } from 'node:fs';
import { onDisk } from '../git/path-bytes.ts';
import { parentsOf } from '../paths.ts';
import { isBinaryName, isCodeName, isSecretName, isSettingsName, stemOf } from './kinds.ts';
import type { Ignored } from './survey.ts';

const LARGEST_SEARCHED_BYTES = 2 ** 20;
const SECRET_TEXT =
  /PRIVATE KEY-----|\b(sk|gh[pousr]|xox[abp]|glpat)[-_][\w-]{16,}|\bAKIA[0-9A-Z]{16}|(secret|passw[a-z]{0,3}|api[_-]?key|token)["']?\s{0,4}[:=]\s{0,4}(["'][^\s"']{6,}["']|[\w/+-]{12,}$)/im;

/**
 * Says which ignored files a reviewer's copy may have: build output, and what the task names.
 * Anything else may be a secret, whatever its name, and what a reviewer reads goes to its provider.
 */
export function reviewersMayHave(
  root: string,
  tracked: ReadonlyMap<string, unknown>,
  task: string,
): (entry: Ignored, file: string) => boolean {
  let isNamed: ((path: string) => boolean) | undefined;
  let sourceNames: Set<string> | undefined;

  return ({ path, kind, files }, file) => {
    if (isBinaryName(file)) return true;
    if (kind === 'output') return isCodeName(file) || !isSecretName(file);
    if (isCodeName(file) && file !== path && !isSecretName(path)) {
      sourceNames ??= new Set([...tracked.keys()].map(stemOf));
      // `lib/config.js` is what a compiler made of `src/config.ts`.
      if (sourceNames.has(stemOf(file))) return true;
    }
    if (isSecretName(file) || isSettingsName(file)) return false;
    isNamed ??= namedIn(task.replaceAll(`${root}/`, ''));
    const isWanted = isCodeName(file) || isNamed(file);
    return isWanted && !holdsSecret(root, file, files.get(file)?.size ?? 0);
  };
}

/** A file is named by the end of its path, or by that of a folder with a slash in it. */
function namedIn(task: string): (path: string) => boolean {
  const words = task
    .split(/[\s"'`()<>[\],;]+/)
    .map((word) => word.replace(/^@?(\.\/)?|(:\d+|#.*)?[.:!?]*$/g, ''));
  const mentions = new Set(words.filter((word) => /[./]/.test(word)).map((word) => word.replace(/\/$/, '')));
  const isMentioned = (path: string): boolean =>
    path.split('/').some((_, depth, names) => mentions.has(names.slice(depth).join('/')));
  return (path) =>
    [path, ...parentsOf(path)].some(isMentioned) || (path.includes(' ') && task.includes(path));
}

function holdsSecret(root: string, file: string, size: number): boolean {
  try {
    return size <= LARGEST_SEARCHED_BYTES && SECRET_TEXT.test(readFileSync(onDisk(root, file), 'latin1'));
  } catch {
    return true;
  }
}
