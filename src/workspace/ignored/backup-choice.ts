import { extname } from 'node:path';
import { findBuilt } from './built.ts';
import { isBinaryName, isCodeName, isSecretName, isSettingsName } from './kinds.ts';
import type { Ignored } from './survey.ts';

/** `entry` is the ignored folder that holds the file, or the file itself. */
export type Valuable = { path: string; entry: string; size: number };

const WRITTEN = /\.(md|txt|org|rst|sh|sql|ipynb|http|ya?ml|toml|ini|patch|diff)$/;
/** More files than this in one folder, or of one type, are likely to be a program's. */
const MOST_BY_HAND = 100;

/** The ignored files that no install or build would make again. Those that a person is likely to have written come first. */
export function rankValuables(ignored: Ignored[], tracked: string[]): Valuable[] {
  const entries = ignored.filter(({ kind }) => kind === 'other');
  const groupOf = ({ path, files }: Ignored): string => (files.has(path) ? `*${extname(path)}` : path);
  const groupSizes = new Map<string, number>();
  for (const entry of entries)
    groupSizes.set(groupOf(entry), (groupSizes.get(groupOf(entry)) ?? 0) + entry.files.size);

  const built = findBuilt(() => tracked);
  const ranked = entries.flatMap((entry) => {
    const isBulk = (groupSizes.get(groupOf(entry)) ?? 0) > MOST_BY_HAND;
    return [...entry.files].flatMap(([path, { size, mtimeMs }]) => {
      const origin = built(entry, path);
      if (isBinaryName(path) || origin === 'compiled') return [];
      const isWritten = origin === null && isWrittenName(path);
      return { path, entry: entry.path, size, mtimeMs, rank: (isBulk ? 2 : 0) + (isWritten ? 0 : 1) };
    });
  });
  return ranked.sort((first, second) => first.rank - second.rank || second.mtimeMs - first.mtimeMs);
}

function isWrittenName(path: string): boolean {
  return isCodeName(path) || isSecretName(path) || isSettingsName(path) || WRITTEN.test(path);
}
