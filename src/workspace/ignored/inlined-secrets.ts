import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { runPaced, type Steps } from '../../base/pacing.ts';
import { fileAt, listFolder, startOf } from '../folders.ts';
import type { Git } from '../git/git.ts';
import { RecentAnswers } from '../snapshots/recent-answers.ts';
import { credentialsAmong, credentialsInFile, ISSUED_KEY } from './credentials.ts';
import { isBinaryName, isSecretName, isSettingsName } from './kinds.ts';
import type { Ignored } from './survey.ts';

const MOST_SOURCES = 200;
const PIECE_BYTES = 2 ** 20;
/** Pieces overlap by more than any secret's length. */
const OVERLAP_BYTES = 2 ** 13;

/** Each turn of each reviewer asks about the same files. */
const answers = new Map<string, { version: string; values: string[] }>();
const recentlyTracked = new RecentAnswers<Set<string>>(8);

/** The files that a reviewer gets in any case. */
export type Shown = { git: Git; tree: string };

export interface InlinedSecrets {
  /** Those of the files that hold a key, or a credential of the user's variables or ignored settings, that is in no shown file. */
  among(files: string[]): Promise<string[]>;
  /** A compiler's folder is too large to read, so only its namesakes of those settings are. Maven puts them there. */
  inCompilersFolder(folder: string): Promise<string[]>;
}

/** Finds the secrets that a build has put into its output. */
export function inlinedSecrets(root: string, ignored: Ignored[], shown: Shown): InlinedSecrets {
  const sources = ignored
    .flatMap(({ kind, files }) => (kind === 'other' ? [...files.keys()] : []))
    .filter((path) => isSecretName(path) || isSettingsName(path))
    .sort((first, second) => first.length - second.length)
    .slice(0, MOST_SOURCES);
  const names = new Set(sources.map((path) => basename(path)));
  let secrets: string[] | undefined;
  const among = async (files: string[]): Promise<string[]> => {
    if (files.length === 0) return [];
    secrets ??= secretsOf(root, sources);
    const found = [...(await runPaced(search(root, files, secrets)))];
    const tracked = await trackedAmong([...new Set(found.flatMap(([, values]) => values))], shown);
    return found.flatMap(([file, values]) => (values.every((value) => tracked.has(value)) ? [] : file));
  };
  return {
    among,
    inCompilersFolder: async (folder) => (names.size > 0 ? among(await namesakes(root, folder, names)) : []),
  };
}

function secretsOf(root: string, sources: string[]): string[] {
  const inFiles = sources.flatMap((path) => credentialsInFile(path, startOf(root, path, PIECE_BYTES) ?? ''));
  // Files are read with one character for each byte.
  const inVariables = credentialsAmong(process.env).map(({ secret }) =>
    Buffer.from(secret).toString('latin1'),
  );
  return [...new Set([...inFiles, ...inVariables])];
}

/** A test's made-up token, or a default that `.env` repeats, is built from the source and is no secret. */
async function trackedAmong(values: string[], { git, tree }: Shown): Promise<Set<string>> {
  // Only the start of a private key is known, and different keys can start alike.
  const lines = values.filter((value) => !/PRIVATE KEY|[\r\n\0]/.test(value)).join('\n');
  if (lines === '') return new Set();
  return recentlyTracked.get(`${tree} ${lines}`, async () => {
    const args = ['grep', '--text', '--only-matching', '-h', '--fixed-strings', '-f', '-', tree];
    const { output } = await git.attempt(args, { input: Buffer.from(lines, 'latin1') });
    return new Set(output.toString('latin1').split('\n'));
  });
}

/** By file, the secrets in it. A file that has none is left out. */
function* search(root: string, files: string[], secrets: string[]): Steps<Map<string, string[]>> {
  const sought = createHash('sha1').update(secrets.join('\0')).digest('hex');
  const found = new Map<string, string[]>();
  for (const file of files) {
    const stats = fileAt(root, file);
    if (!stats) continue;
    const [key, version] = [`${root}/${file}`, `${stats.size} ${stats.ctimeMs} ${sought}`];
    let answer = answers.get(key);
    if (answer?.version !== version) {
      answer = { version, values: yield* secretsIn(root, file, stats.size, secrets) };
      answers.set(key, answer);
    }
    if (answer.values.length > 0) found.set(file, answer.values);
    yield;
  }
  return found;
}

function* secretsIn(root: string, file: string, size: number, secrets: string[]): Steps<string[]> {
  const values = new Set<string>();
  for (let from = 0; from < size; from += PIECE_BYTES) {
    const text = startOf(root, file, Math.min(size - from, PIECE_BYTES + OVERLAP_BYTES), from) ?? '';
    // Libraries have sample keys compiled in, and a copy's tests cannot do without them.
    const keys = isBinaryName(file) ? [] : (text.match(new RegExp(ISSUED_KEY, 'g')) ?? []);
    // A slice of the text would keep all of it in memory.
    for (const key of keys) values.add(Buffer.from(key, 'latin1').toString('latin1'));
    for (const secret of secrets) if (text.includes(secret)) values.add(secret);
    yield;
  }
  return [...values];
}

async function namesakes(root: string, folder: string, names: Set<string>): Promise<string[]> {
  const found: string[] = [];
  for (const { name, kind } of await listFolder(root, folder).catch(() => [])) {
    if (kind.isDirectory()) found.push(...(await namesakes(root, `${folder}/${name}`, names)));
    else if (names.has(name)) found.push(`${folder}/${name}`);
  }
  return found;
}
