import { startOf } from '../folders.ts';
import { parentsOf } from '../paths.ts';
import { steersAgents } from '../steering.ts';
import { findBuilt, saysGenerated } from './built.ts';
import { seemsToHoldSecret } from './credentials.ts';
import { inlinedSecrets, type Shown } from './inlined-secrets.ts';
import { isBinaryName, isCodeName, isSecretName, isSettingsName } from './kinds.ts';
import type { Ignored } from './survey.ts';

const SEARCHED_BYTES = 2 ** 20;

/**
 * Says which files of an ignored entry a reviewer's copy must lack. It may have what a build made, and what the task names.
 * A person who has git ignore a file of their own often does so for a secret in it, and no search finds every secret.
 * What a reviewer reads goes to its provider.
 */
export function withheldFromReviewers(
  root: string,
  ignored: Ignored[],
  shown: Shown & { files: ReadonlyMap<string, unknown> },
  task: string,
): (entry: Ignored) => Promise<string[]> {
  const built = findBuilt(() => shown.files.keys());
  const secrets = inlinedSecrets(root, ignored, shown);
  let isNamed: ((path: string) => boolean) | undefined;

  const isWanted = (entry: Ignored, file: string): boolean => {
    // An ignored file has no version in the base.
    if (steersAgents(file)) return false;
    if (isBinaryName(file)) return true;
    if (entry.kind === 'output') return isCodeName(file) || !isSecretName(file);
    const origin = built(entry, file);
    if (origin === 'compiled' && file !== entry.path && !isSecretName(entry.path)) return true;
    if (isSecretName(file) || isSettingsName(file)) return false;
    isNamed ??= namedIn(task.replaceAll(`${root}/`, ''));
    const isUseful = origin !== null || isNamed(file) || (isCodeName(file) && saysGenerated(root, file));
    return isUseful && !holdsSecret(root, file);
  };

  return async (entry) => {
    if (entry.kind === 'dependencies') return [];
    if (entry.kind === 'compiled') return secrets.inCompilersFolder(entry.path);
    const files = [...entry.files.keys()];
    const wanted = new Set(files.filter((file) => isWanted(entry, file)));
    return [...files.filter((file) => !wanted.has(file)), ...(await secrets.among([...wanted]))];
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
  return text === null || seemsToHoldSecret(text);
}
