import { basename, extname } from 'node:path';
import { findBuilt } from './built.ts';
import { isBinaryName, isCodeName, isSecretName, isSettingsName } from './kinds.ts';
import type { Ignored } from './survey.ts';

/** `entry` is the ignored folder that holds the file, or the file itself. One that `isAmongOutput` may be a build's after all. */
export type Valuable = { path: string; entry: string; size: number; isAmongOutput: boolean };

const WRITTEN = /\.(md|txt|org|rst|sh|sql|ipynb|http|ya?ml|toml|ini|patch|diff)$/;
/** More files than this in one folder, or of one type, are likely to be a program's. */
const MOST_BY_HAND = 100;
/** Unlike `.next` or `obj`, these are names under which people also keep files of their own. */
const SHARED_OUTPUT = /(^|\/)(dist|build|out|output|bin)(\/|$)/;
/** What builds leave there, often under a new name each time. */
const BUILD_PRODUCT =
  /\.([cm]?js|d\.[cm]?ts|css|map|html|LICENSE\.txt|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot|whl|t?gz|br|d|cmake|ninja)$|\/(CMakeFiles|_next|assets|classes|intermediates|reports|test-results|tmp)\//;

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
      return {
        path,
        entry: entry.path,
        size,
        mtimeMs,
        isAmongOutput: false,
        rank: (isBulk ? 2 : 0) + (isWritten ? 0 : 1),
      };
    });
  });
  ranked.sort((first, second) => first.rank - second.rank || second.mtimeMs - first.mtimeMs);
  return [...ranked, ...amongOutput(ignored, tracked)];
}

/** The files in output folders that do not look built, and are no copies of tracked ones. */
function amongOutput(ignored: Ignored[], tracked: string[]): Valuable[] {
  const entries = ignored.filter(({ kind, path }) => kind === 'output' && SHARED_OUTPUT.test(path));
  const names = new Set(entries.length > 0 ? tracked.map((path) => basename(path)) : []);
  return entries
    .flatMap(({ path: entry, files }) =>
      [...files].map(([path, { size }]) => ({ path, entry, size, isAmongOutput: true })),
    )
    .filter(({ path }) => !isBinaryName(path) && !BUILD_PRODUCT.test(path) && !names.has(basename(path)))
    .sort((first, second) => Number(isWrittenName(second.path)) - Number(isWrittenName(first.path)));
}

function isWrittenName(path: string): boolean {
  return isCodeName(path) || isSecretName(path) || isSettingsName(path) || WRITTEN.test(path);
}
