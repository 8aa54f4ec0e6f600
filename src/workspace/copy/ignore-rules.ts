import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Git } from '../git.ts';
import type { CopySite } from './site.ts';

/** Where the user keeps the ignore rules that no snapshot carries. */
export async function findIgnoreFiles(root: string): Promise<string[]> {
  const user = new Git(root);
  const files = await Promise.all([
    user.setting('core.excludesFile', '--path'),
    user.text(['rev-parse', '--git-path', 'info/exclude']),
  ]);
  return files.flatMap((file) => (file === null ? [] : resolve(root, file)));
}

/** Gives a git folder those rules, and one for each path that we brought. */
export async function writeIgnoreRules(
  { ignoreFiles }: CopySite,
  gitFolder: string,
  held: string[],
): Promise<void> {
  const rules = await Promise.all(ignoreFiles.map((file) => readFile(file, 'utf8').catch(() => '')));
  const literals = held.map((path) => `/${path.replaceAll(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`);
  await writeFile(join(gitFolder, 'info/exclude'), `${[...rules, ...literals].join('\n')}\n`);
}
