import { realpath } from 'node:fs/promises';

const ABSOLUTE_PATH = /(\/[^\s/"'`:;,=()\\]+)+/g;

/**
 * Finds the other names that a text has for a folder. A tool such as CMake records the path by which the user
 * came there, and that may go through a link.
 */
export function findAliases(folder: string): (text: string) => Promise<string[]> {
  const destinations = new Map<string, string | null>();
  return async (text) => {
    const aliases = new Set<string>();
    for (const path of new Set(text.match(ABSOLUTE_PATH))) {
      let start = '';
      for (const name of path.split('/').slice(1)) {
        start += `/${name}`;
        if (!destinations.has(start)) destinations.set(start, await realpath(start).catch(() => null));
        const destination = destinations.get(start);
        if (destination === folder && start !== folder) aliases.add(start);
        if (destination === folder || destination === null) break;
      }
    }
    return [...aliases];
  };
}
