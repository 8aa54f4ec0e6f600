import { readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Git } from '../git/git.ts';
import { readLedger } from './ledger.ts';
import type { Site } from './site.ts';

/** Where the user keeps the ignore rules that no snapshot carries. */
export async function findIgnoreFiles(root: string): Promise<string[]> {
  const user = new Git(root);
  const files = await Promise.all([
    user.setting('core.excludesFile', '--path'),
    user.text(['rev-parse', '--git-path', 'info/exclude']),
  ]);
  return files.flatMap((file) => (file === null ? [] : resolve(root, file)));
}

/** Writes those rules to a file, and one for each path that we brought. */
export async function writeIgnoreRules(
  site: Site,
  ignoreFiles: string[],
  destination: string,
): Promise<void> {
  const held = (await readLedger(site)).holdings.map(({ path }) => path);
  const rules = await Promise.all(ignoreFiles.map((file) => readFile(file, 'utf8').catch(() => '')));
  const literals = held.map((path) => `/${path.replaceAll(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`);
  await writeFile(destination, `${[...rules, ...literals].join('\n')}\n`);
}
