import { readFile, writeFile } from 'node:fs/promises';
import { readLedger } from './ledger.ts';
import type { Site } from './site.ts';

/** Writes the user's ignore rules to a file, and one for each path that we brought. */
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
