import { startOf } from '../folders.ts';
import { parentsOf } from '../paths.ts';
import { findBuilt, saysGenerated } from './built.ts';
import { isBinaryName, isCodeName, isSecretName, isSettingsName } from './kinds.ts';
import type { Ignored } from './survey.ts';

const SEARCHED_BYTES = 2 ** 20;
const SECRET_TEXTS = [
  /PRIVATE KEY-----|\b(sk|gh[pousr]|github_pat|xox[abp]|glpat)[-_][\w-]{16,}|\bAKIA[0-9A-Z]{16}|\bAIza[\w-]{35}/i,
  /(secret([_-]?key)?|passw[a-z]{0,3}|api[_-]?key|token)["']?\s{0,4}[:=]\s{0,4}(["'][^\s"']{6,}["']|[\w/+-]{12,}$)/im,
  // A password in a URL, as in `postgres://app:PASSWORD@host/db`.
  /:\/\/[^\s/:@"']{0,200}:[^\s/@"']{1,200}@/,
];

/**
 * Says which ignored files a reviewer's copy may have: what a build made, and what the task names.
 * A person who has git ignore a file of their own often does so for a secret in it, and no search finds every secret.
 * What a reviewer reads goes to its provider.
 */
export function reviewersMayHave(
  root: string,
  tracked: ReadonlyMap<string, unknown>,
  task: string,
): (entry: Ignored, file: string) => boolean {
  const built = findBuilt(() => tracked.keys());
  let isNamed: ((path: string) => boolean) | undefined;

  return (entry, file) => {
    if (isBinaryName(file)) return true;
    if (entry.kind === 'output') return isCodeName(file) || !isSecretName(file);
    const origin = built(entry, file);
    if (origin === 'compiled' && file !== entry.path && !isSecretName(entry.path)) return true;
    if (isSecretName(file) || isSettingsName(file)) return false;
    isNamed ??= namedIn(task.replaceAll(`${root}/`, ''));
    const isWanted = origin !== null || isNamed(file) || (isCodeName(file) && saysGenerated(root, file));
    return isWanted && !holdsSecret(root, file);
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

function holdsSecret(root: string, file: string): boolean {
  const text = startOf(root, file, SEARCHED_BYTES);
  return text === null || SECRET_TEXTS.some((pattern) => pattern.test(text));
}
