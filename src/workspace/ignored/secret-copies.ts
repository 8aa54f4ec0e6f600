import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { statsAt } from '../folders.ts';
import { Git } from '../git/git.ts';
import { onDisk } from '../git/path-bytes.ts';
import type { WorkingFiles } from '../snapshots/working-files.ts';
import { isSecretName } from './kinds.ts';
import type { Ignored } from './survey.ts';

/** Enough to know an ignored secret again under another name, as after `cp .env .env.bak`. */
export type Fingerprint = { name: string; size: number; digest: string };

const LARGEST_BYTES = 2 ** 20;
const MOST_SECRETS = 50;

export async function fingerprintSecrets(root: string, ignored: Ignored[]): Promise<Fingerprint[]> {
  const git = new Git(root);
  const secrets = ignored
    .filter(({ kind }) => kind === 'other')
    .flatMap(({ files }) => [...files])
    .filter(([path, { size }]) => isSecretName(path) && size > 0 && size <= LARGEST_BYTES);
  const fingerprints: Fingerprint[] = [];
  for (const [path, { size }] of secrets.slice(0, MOST_SECRETS)) {
    const input = contentOf(root, path);
    if (input === null) continue;
    // A `.env` that is still a copy of the committed example is no secret.
    const object = await git.text(['hash-object', '--stdin'], { input });
    if ((await git.attempt(['cat-file', '-e', object])).ok) continue;
    fingerprints.push({ name: basename(path), size, digest: digestOf(input) });
  }
  return fingerprints;
}

/** Of the files that git has been given, only those are read whose name recalls the secret's. */
export function findSecretCopies(
  root: string,
  { files, untracked }: Pick<WorkingFiles, 'files' | 'untracked'>,
  secrets: Fingerprint[],
): string[] {
  if (secrets.length === 0) return [];
  const alike = files.filter((path) => secrets.some(({ name }) => path.includes(name)));
  return [...new Set([...untracked, ...alike])].filter((path) => {
    const size = statsAt(root, path)?.size;
    const ofSize = secrets.filter((secret) => secret.size === size);
    const content = ofSize.length > 0 ? contentOf(root, path) : null;
    return content !== null && ofSize.some(({ digest }) => digest === digestOf(content));
  });
}

function contentOf(root: string, path: string): Buffer | null {
  try {
    return statsAt(root, path)?.isFile() ? readFileSync(onDisk(root, path)) : null;
  } catch {
    return null;
  }
}

function digestOf(content: Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
