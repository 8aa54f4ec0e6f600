import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Where a turn may put a folder of links into its agent's own home. With that, a file can be added or
 * left out for one turn, and the user's settings stay as they are.
 */
export function linkedHome(turnFolder: string): string {
  return join(turnFolder, 'linked-home');
}

/** An agent that renews its login renames a new file over the link, which would leave a copy in the records. */
export function removeLinkedHome(turnFolder: string): void {
  try {
    rmSync(linkedHome(turnFolder), { recursive: true, force: true });
  } catch {
    // Records that cannot be written are reported by the next step.
  }
}

export function linkEntries(from: string, to: string, except: string[]): void {
  mkdirSync(to, { recursive: true });
  const names = existsSync(from) ? readdirSync(from) : [];
  for (const name of names.filter((entry) => !except.includes(entry))) {
    symlinkSync(join(from, name), join(to, name));
  }
}
