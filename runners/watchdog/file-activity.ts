import type { Stats } from 'node:fs';
import { relative, sep } from 'node:path';

const IGNORED_FOLDERS = new Set(['.git', 'node_modules', '.venv', 'venv', '__pycache__', 'vendor', 'target']);
/** Every entry of a watched folder is examined, so it is the number of folders that bounds the cost. */
const MOST_WATCHED_FOLDERS = 200;

/** Reports changes under `folder` until the returned function is called. */
export function watchFileActivity(folder: string, onChange: () => void): () => void {
  const watched = new Set<string>();

  function isIgnored(path: string, stats?: Stats): boolean {
    const names = relative(folder, path).split(sep);
    if (names.some((name) => IGNORED_FOLDERS.has(name))) return true;
    if (!stats?.isDirectory()) return false;
    if (watched.size < MOST_WATCHED_FOLDERS) watched.add(path);
    return !watched.has(path);
  }

  // Changes are only one sign of life among others, so a watcher that fails is no fault of the turn.
  const watching = import('chokidar')
    .then(({ watch }) => watch(folder, { ignored: isIgnored, ignoreInitial: true, followSymlinks: false }))
    .then((watcher) => watcher.on('all', onChange).on('error', () => {}))
    .catch(() => null);

  return () => void watching.then((watcher) => watcher?.close()).catch(() => {});
}
